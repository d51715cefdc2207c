/// The largest input that is accepted. Each is far above what real projects bring.
package enum Limits {
  package static let fileBytes = 64 << 20
  package static let nesting = 128
  /// How many values the aliases of one YAML file may stand for, and how many bytes of text.
  package static let aliasValues = 2_000_000
  package static let aliasBytes = 256 << 20
  /// How deep one contract file's includes may go, and how many there may be in all.
  package static let includeDepth = 32
  package static let includes = 10_000

  package static func tooDeep(at location: Location?, limit: Int = nesting) -> Finding {
    Finding(.limitExceeded, "this is nested deeper than the limit of \(limit) levels", at: location)
  }

  package static func tooLarge(_ subject: String, at location: Location?) -> Finding {
    Finding(.limitExceeded, "\(subject) is larger than the limit of \(fileBytes >> 20) MB", at: location)
  }
}
