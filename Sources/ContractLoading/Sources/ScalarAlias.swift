import ContractBase
import ContractFiles
import GraphQLTypes
import SwiftSource

/// The `typealias JSON = String` that Apollo iOS generates in `CustomScalars/JSON.swift`, where the app has kept it.
struct ScalarAlias: Sendable {
  let path: String
  let name: Name
  /// Nil if the app reads it with a type of its own.
  let type: ClientScalar?

  init?(path: String, reader: FileReader) {
    guard FilePath.name(of: FilePath.folder(of: path)) == "CustomScalars", let source = try? reader.text(path) else {
      return nil
    }
    let name = FilePath.removingSuffix(FilePath.name(of: path))
    let tokens = SwiftTokens(source)
    let aliases = (0..<tokens.count).filter {
      tokens.has("typealias", asNameAt: $0) && tokens.has(name, asNameAt: $0 + 1)
    }
    self.path = path
    self.name = Name(name)
    type = aliases.count == 1 ? ClientScalar(rawValue: tokens.text(at: aliases[0] + 3)) : nil
  }
}
