import ContractFiles
import GraphQLSyntax

/// A `.graphql` file of the app's, parsed, or with the reason why it couldn't be.
package struct OperationFile: Sendable {
  package let path: String
  package private(set) var source: Source?
  package private(set) var document: Document?
  package private(set) var fault: Finding?
  /// The files that its `#import "..."` lines name.
  private(set) var imports: [String] = []

  package init(path: String) {
    self.path = path
    do {
      let source = try TextFile.read(path)
      self.source = source
      document = try TextFile.parsing(source) { try Parser.parse($0, allowingEmpty: true, allowingOlderSDL: true) }
      imports = Self.imports(in: source.bytes).map { FilePath.join(FilePath.folder(of: path), $0) }
    } catch {
      fault = Finding(error).placed(at: .line(1, of: path))
    }
  }

  /// Whether it holds nothing but type system definitions, as a schema or a client's extension of one does.
  var isTypeSystem: Bool {
    document.map { $0.definesTypeSystem && $0.operations.isEmpty && $0.fragments.isEmpty } ?? false
  }

  private static func imports(in bytes: [UInt8]) -> [String] {
    var paths: [String] = []
    var from = 0
    while let hash = bytes.offset(of: Array("#".utf8), from: from) {
      let line = bytes[(hash + 1)...].prefix { !$0.isLineBreak }
      from = line.endIndex
      guard line.drop(while: \.isBlank).starts(with: "import".utf8) else { continue }
      let parts = line.split(omittingEmptySubsequences: false) { $0 == "\"" || $0 == "'" }
      if parts.count >= 3 { paths.append(parts[1].text) }
    }
    return paths
  }
}
