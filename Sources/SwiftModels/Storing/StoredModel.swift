import ContractBase
import ContractCore
import GraphQLSyntax

/// A model that a release's lock keeps, which can be held against any schema. `ModelWriter` writes it.
package struct StoredModel: Sendable {
  /// What a model throws on.
  package struct Fault: Sendable {
    package let message: String
    /// The field, or else the values or types, that it can't take.
    package let causes: [Name]
  }

  private let root: WrittenType
  private let level: ModelChecker.Level
  private let setup: DecoderSetup
  private let types: ModelTypes

  /// `location` is where the value stands.
  package init(_ value: Value, at location: Location) throws {
    let reader = StepReader(location: location)
    guard let root = value["root"]?.string, let table = value["types"]?.members,
      let level = value["level"]?.string.flatMap(ModelChecker.Level.init),
      let keyStyle = value["keys"]?.string.flatMap(DecodingHabits.KeyStyle.init)
    else { throw reader.fault }
    self.root = reader.written(root)
    self.level = level
    setup = DecoderSetup(
      keyStyle: keyStyle, readsDatesAsNumbers: value["datesAreNumbers"] != nil,
      addsTypename: value["addsTypename"] != nil, isGenerated: value["generated"] != nil)
    let steps = try table.map { ($0.key, try reader.steps($0.value, of: $0.key.description.prefix { $0 != " " })) }
    types = .stored(Dictionary(steps) { first, _ in first })
  }

  private func reading(of operation: ResolvedOperation, in project: Project) -> ModelReading {
    ModelChecker.reading(of: operation, by: root, at: level, in: project, types: types, setup: setup) ?? ModelReading()
  }

  /// What the models make of the replies in `newer`, and the faults that they didn't have in `older`.
  package static func compare(
    _ models: [StoredModel], of operation: ResolvedOperation, areSoleReaders: Bool, from older: Project,
    to newer: Project
  ) -> (models: OperationModels, faults: [Fault]) {
    var result = OperationModels()
    result.mayHaveOtherReaders = !areSoleReaders
    var faults: [Fault] = []
    for model in models {
      let reading = model.reading(of: operation, in: newer)
      result.risks.append(reading.risks)
      guard case let errors = reading.faults.filter(\.finding.isError), !errors.isEmpty else { continue }
      let known = Dictionary(grouping: model.reading(of: operation, in: older).faults.filter(\.finding.isError)) {
        $0.property
      }
      for error in errors {
        let earlier = (known[error.property] ?? []).filter { $0.finding.code == error.finding.code }
        let causes = error.causes.filter { cause in !earlier.contains { $0.causes.contains(cause) } }
        if earlier.isEmpty || !causes.isEmpty { faults.append(Fault(message: error.finding.message, causes: causes)) }
      }
    }
    return (result, faults)
  }
}

private struct StepReader {
  let location: Location

  var fault: Finding { Finding(.unreadableFile, "this isn't a model as `contracts lock` writes one", at: location) }

  func written(_ text: String) -> WrittenType { WrittenType(type: type(text[...]), site: Site(file: 0, position: 0)) }

  private func type(_ text: Substring, depth: Int = 0) -> SwiftType {
    guard depth < Limits.nesting, text != ModelWriter.anyType else { return .other }
    switch text.last {
    case "?": return .optional(type(text.dropLast(), depth: depth + 1))
    case "]": return .array(type(text.dropFirst().dropLast(), depth: depth + 1))
    case "}": return .dictionary(key: .named([.string]), value: type(text.dropFirst().dropLast(), depth: depth + 1))
    default: return .named([Name(String(text))])
    }
  }

  func steps(_ value: Value?, of owner: Substring) throws -> [DecodingStep] {
    guard let value else { throw fault }
    return try (value.items ?? [value]).map { try step($0, of: owner) }
  }

  private func step(_ value: Value, of owner: Substring) throws -> DecodingStep {
    if let text = value.string { return .value(written(text)) }
    if value.isNull { return .unknown }
    if value.members?.isEmpty == true { return .object }
    if let values = value["oneOf"]?.items, let title = value["by"]?.string {
      return .oneOf(Choices(values: Set(values.compactMap(\.string)), title: title, location: location))
    }
    if let subject = value["switch"], let cases = value["cases"]?.members {
      var branching = try Branching(subject: key(subject, of: owner), otherwise: steps(value["default"], of: owner))
      for each in cases { branching.cases[each.key.description] = try steps(each.value, of: owner) }
      return .branch(branching)
    }
    if let type = value["on"]?.string { return .onType(Name(type), try steps(value["then"], of: owner)) }
    if let inner = value["perhaps"] { return .perhaps(try steps(inner, of: owner), isCaught: value["caught"] != nil) }
    return .key(try key(value, of: owner))
  }

  private func key(_ value: Value, of owner: Substring) throws -> KeyRead {
    guard let key = value["key"]?.string,
      let presence = KeyRead.Presence(rawValue: value["presence"]?.string ?? KeyRead.Presence.required.rawValue)
    else { throw fault }
    return KeyRead(
      key: key, content: try steps(value["as"], of: owner), presence: presence,
      property: ModelProperty(owner: nil, title: value["by"]?.string ?? "\(owner).\(key)", location: location))
  }
}
