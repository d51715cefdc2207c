import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax

extension OperationFile {
  /// Reads a manifest of persisted queries: Apollo's `{ operations: [{ id, body }] }` or `{ id: { source } }`, or `{ id: text }`.
  package init(manifest path: String) {
    do {
      let document = try TextFile.parsing(TextFile.read(path), JSONParser.parse)
      self.init(path: path, faults: [])
      for (id, entry) in try Self.entries(of: document) { add(entry, as: id, in: document.source) }
    } catch {
      self.init(path: path, fault: Finding(error).placed(at: .line(1, of: path)), text: nil)
    }
  }

  private static func entries(of document: ValueDocument) throws -> [(id: String?, entry: Value)] {
    if let operations = document.root["operations"]?.items { return operations.map { ($0["id"]?.string, $0) } }
    guard let members = document.root.members, !members.isEmpty, document.root["format"] == nil,
      members.contains(where: { text(of: $0.value)?.string?.hasByte("{") == true })
    else {
      let message = "a JSON file among `operations` must be a manifest of persisted queries, but this one lists none"
      throw Finding(.unreadEntry, message, at: document.source[byteAt: document.root.span.start])
    }
    return members.map { ($0.key.description, $0.value) }
  }

  private static func text(of entry: Value) -> Value? { entry.string == nil ? entry["body"] ?? entry["source"] : entry }

  private mutating func add(_ entry: Value, as id: String?, in source: Source) {
    let written = Array(source[entry.span].bytes)
    guard let id, let value = Self.text(of: entry), let string = value.string else {
      let message =
        "an entry of a manifest needs an id and the text of an operation, but this one lacks \(id == nil ? "the id" : "the text")"
      return add(
        Finding(.unreadEntry, message, at: source[byteAt: entry.span.start]), keepingUnread: written, waiver: nil)
    }
    do {
      var text = OperationText(try Parser.parse(source.embedded(string, at: value.span)))
      text.persistedID = id
      texts.append(text)
    } catch {
      add(Finding(error), keepingUnread: written, waiver: nil)
    }
  }
}
