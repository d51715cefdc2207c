import ContractFiles
import GraphQLSyntax

/// A file of the app's with its documents, parsed, and the reasons why any couldn't be.
package struct OperationFile: Sendable {
  package let path: String
  package var texts: [OperationText] = []
  package private(set) var faults: [Finding] = []
  /// The files that its `#import "..."` lines name.
  private(set) var imports: [String] = []
  /// Whether it is a `.graphql` file of which nothing could be read.
  private(set) var isUnreadable = false
  /// What couldn't be parsed. Nil if not even the text is known.
  private var unread: [UInt8]? = []

  /// Reads a `.graphql` file.
  package init(path: String) {
    self.path = path
    unread = nil
    do {
      let source = try TextFile.read(path)
      unread = source.bytes
      let document = try TextFile.parsing(source) { try Parser.parse($0, allowingEmpty: true, allowingOlderSDL: true) }
      texts = [OperationText(document)]
      unread = []
      imports = Self.imports(in: source.bytes).map { FilePath.join(FilePath.folder(of: path), $0) }
    } catch {
      faults = [Finding(error).placed(at: .line(1, of: path))]
      isUnreadable = true
    }
  }

  init(swiftPath: String, faults: [Finding]) {
    path = swiftPath
    self.faults = faults
  }

  mutating func add(_ fault: Finding, keepingUnread text: [UInt8]) {
    if faults.last?.location != fault.location?.resolved {
      faults.append(fault.resolved.tied(toUnchecked: text).waivable(by: .comment))
    }
    unread? += text
  }

  /// The document of a `.graphql` file.
  package var document: Document? { texts.first?.document }

  /// Whether it holds nothing but type system definitions, as a schema or a client's extension of one does.
  var isTypeSystem: Bool {
    document.map { $0.definesTypeSystem && $0.operations.isEmpty && $0.fragments.isEmpty } ?? false
  }

  /// Whether the name may be defined in what couldn't be parsed.
  func mayHide(_ name: Name) -> Bool { unread.map { !$0.isEmpty && $0.contains(name.description) } ?? true }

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
