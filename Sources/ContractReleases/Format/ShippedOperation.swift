import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// What a release sends, with what is known of it besides its text.
package struct ShippedOperation: Sendable {
  /// Nil where only a stub's body shows what the app selects.
  let operation: ResolvedOperation?
  let details: Value
  /// Where the details stand.
  let location: Location

  package var name: String { operation?.title ?? details["stub"]?.string ?? "" }
  /// Whether the release's own schema rejected it.
  var wasInvalid: Bool { details["invalid"] != nil }
  /// The keys of the faults that count as new, since the schema that it was written for isn't known.
  var openFaults: [String] { details["open"]?.items?.compactMap(\.string) ?? [] }
  var models: [Value] { details["models"]?.items ?? [] }
  var mayHaveOtherReaders: Bool { details["otherReaders"] != nil }

  /// `text` is a document of one operation, and `details` is JSON.
  init(text: Source?, details: Source?) throws {
    operation = try text.flatMap { try Parser.parse($0).resolvedOperations().first }
    self.details = try details.map { try JSONParser.parse($0).root } ?? Value(.null)
    location = (details ?? text)?.start ?? .line(1, of: "")
  }

  /// Names are looked up in `schema`, and then in `fallback`.
  func usage(of schema: Schema, fallback: Schema? = nil, interests: NameIndex? = nil, withMergedFields: Bool = false)
    -> Usage
  {
    let collector = UsageCollector(schema: schema, fallback: fallback, interests: interests)
    if let operation {
      collector.add(operation)
      if withMergedFields { collector.addMergedFields(of: operation) }
    }
    for names in details["fields"]?.items?.compactMap({ $0.string?.split(separator: ".") }) ?? [] where names.count == 2
    {
      collector.add(selected: Coordinate(Name(String(names[0])), Name(String(names[1]))), at: location)
    }
    return collector.usage
  }
}

extension Finding {
  /// What tells one fault of an operation from another, in any schema.
  var faultKey: String { "\(code.rawValue) \(subject)" }
}
