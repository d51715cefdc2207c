import ContractBase
import GraphQLSyntax

extension ResolvedOperation {
  private typealias Edit = (range: Range<Int>, text: String)

  /// Its text and its fragments', with a variable in place of each literal that is a credential or echoes one.
  ///
  /// As a selector, it still matches the operation, since a variable there matches any value.
  package func textWithoutCredentials(in project: Project?, orEchoesOf redactor: Redactor, declaring: Bool = true)
    -> [UInt8]
  {
    let text = RequestDocument([self]).text
    guard let whole = RequestDocument(text: text).operations.first else { return text }
    var edits: [Edit] = []
    var added: [Name] = []
    var taken = Set(definition.variables.map(\.name))
    for literal in CredentialUses(in: [whole]).literals
    where literal.isCredential || redactor.isEchoed(in: literal.value) {
      guard !literal.isDefault else {
        edits.append((literal.value.span.range, literal.value.withheld.literal))
        continue
      }
      var name = literal.name
      var serial = taken.count
      while !taken.insert(name).inserted {
        serial += 1
        name = Name("\(literal.name)\(serial)")
      }
      added.append(name)
      edits.append((literal.value.span.range, "$\(name)"))
    }
    let undeclared = Self.applying(edits, to: text)
    guard declaring, !added.isEmpty, let operation = RequestDocument(text: undeclared).operations.first else {
      return undeclared
    }
    let signatures = project?.validator.validate(selector: operation).variables ?? []
    let declarations = added.map { name in
      "$\(name): \(signatures.first { $0.name == name }?.type?.nullable.description ?? "String")!"
    }
    return Self.applying([operation.edit(declaring: declarations.joined(separator: ", "))], to: undeclared)
  }

  private func edit(declaring variables: String) -> Edit {
    let head = definition.location
    if let first = definition.variables.first?.location.span.start,
      let opening = head.source.bytes[..<first].lastIndex(of: UInt8(ascii: "("))
    {
      return (opening..<opening + 1, "(\(variables), ")
    }
    let isShorthand = head.bytes.first == UInt8(ascii: "{")
    return isShorthand ? (head.span.range, "query (\(variables)) {") : (head.span.end..<head.span.end, "(\(variables))")
  }

  private static func applying(_ edits: [Edit], to text: [UInt8]) -> [UInt8] {
    var output: [UInt8] = []
    var copied = 0
    for edit in edits.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
      output += text[copied..<edit.range.lowerBound]
      output += edit.text.utf8
      copied = edit.range.upperBound
    }
    return output + text[copied...]
  }
}
