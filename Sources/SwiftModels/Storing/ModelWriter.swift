import ContractBase
import GraphQLSyntax

/// Writes down how a model decodes the replies to one operation, for a release's lock. `StoredModel` reads it.
struct ModelWriter {
  private struct Instance: Hashable {
    let type: ModelType
    let bindings: Int
  }

  /// What stands for a type that takes anything.
  static let anyType = "Any"
  /// Generics can make a model of few lines endless. Past this many types, the rest takes anything.
  private static let typeLimit = 5_000

  private let types: ModelTypes
  /// The operation's keys, as the loosest decoder compares them. No other key's content is ever read.
  private var keys: Set<String> = ["data", "errors", "typename"]
  private var names: [Instance: String] = [:]
  private var taken = Set(SwiftScalar.named.keys.map(\.description) + [anyType])
  private var pending: [(name: String, title: String, steps: [DecodingStep], bindings: GenericBindings)] = []

  static func value(for candidate: Candidate, of operation: ResolvedOperation, in types: ModelTypes) -> Value {
    var writer = ModelWriter(types: types)
    for set in [operation.definition.selectionSet] + operation.fragments.definitions.map(\.selectionSet) {
      writer.addKeys(of: set)
    }
    let root = writer.text(of: BoundType(candidate.written))
    var table: [Value.Member] = []
    while table.count < writer.pending.count {
      let (name, title, steps, bindings) = writer.pending[table.count]
      table.append(Value.Member(Name(name), writer.value(for: steps, of: title, bindings)))
    }
    let setup = candidate.setup
    return Value(object: [
      "root": Value(root), "level": Value(candidate.level.rawValue), "keys": Value(setup.keyStyle.rawValue),
      "datesAreNumbers": .flag(setup.readsDatesAsNumbers), "addsTypename": .flag(setup.addsTypename),
      "generated": .flag(setup.isGenerated), "types": Value(.object(table)),
    ])
  }

  private init(types: ModelTypes) { self.types = types }

  private mutating func addKeys(of set: SelectionSet) {
    set.selections.walk { selection in
      if case .inline(let inline) = selection { return inline.selectionSet }
      guard case .field(let field) = selection else { return nil }
      keys.insert(field.key.description.lowercasedWords.joined())
      return field.selectionSet
    }
  }

  private mutating func text(of bound: BoundType, depth: Int = 0) -> String {
    guard depth < 16 else { return Self.anyType }
    switch types.resolve(bound) {
    case .unknown: return Self.anyType
    case .scalar(let scalar): return scalar.name(written: bound.written.type)
    case .optional(let inner): return text(of: inner, depth: depth + 1) + "?"
    case .array(let item): return "[\(text(of: item, depth: depth + 1))]"
    case .dictionary(let value): return "{\(text(of: value, depth: depth + 1))}"
    case .declared(let type, let bindings):
      let instance = Instance(type: type, bindings: bindings.digest)
      if let name = names[instance] { return name }
      guard pending.count < Self.typeLimit, let steps = types.steps(of: type) else { return Self.anyType }
      let title = types.title(of: type)
      let name = taken.insert(title).inserted ? title : "\(title) #\(pending.count)"
      names[instance] = name
      pending.append((name, title, steps, bindings))
      return name
    }
  }

  /// `owner` is the title of the type that takes the steps.
  private mutating func value(for steps: [DecodingStep], of owner: String, _ bindings: GenericBindings) -> Value {
    let items = steps.map { value(for: $0, of: owner, bindings) }
    return items.count == 1 ? items[0] : Value(items)
  }

  private mutating func value(for step: DecodingStep, of owner: String, _ bindings: GenericBindings) -> Value {
    switch step {
    case .value(let written): return Value(text(of: BoundType(written, bindings)))
    case .object: return Value(.object([]))
    case .unknown: return Value(.null)
    case .key(let read):
      let isSelected = keys.contains(read.key.lowercasedWords.joined())
      return Value(object: [
        "key": Value(read.key), "as": isSelected ? value(for: read.content, of: owner, bindings) : Value(Self.anyType),
        "presence": read.presence == .required ? nil : Value(read.presence.rawValue),
        "by": read.property.title == "\(owner).\(read.key)" ? nil : Value(read.property.title),
      ])
    case .oneOf(let choices):
      return Value(object: ["oneOf": Value(choices.values.sorted().map(Value.init)), "by": Value(choices.title)])
    case .branch(let branching):
      let cases = branching.cases.sorted { $0.key < $1.key }.map {
        Value.Member(Name($0.key), value(for: $0.value, of: owner, bindings))
      }
      return Value(object: [
        "switch": value(for: .key(branching.subject), of: owner, bindings), "cases": Value(.object(cases)),
        "default": value(for: branching.otherwise, of: owner, bindings),
      ])
    case .onType(let name, let inner):
      return Value(object: ["on": Value(name.description), "then": value(for: inner, of: owner, bindings)])
    case .perhaps(let inner, let isCaught):
      return Value(object: ["perhaps": value(for: inner, of: owner, bindings), "caught": .flag(isCaught)])
    }
  }
}

extension SwiftScalar {
  /// One of the names in `named` that stand for it.
  fileprivate func name(written: SwiftType) -> String {
    switch self {
    case .string: "String"
    case .bool: "Bool"
    case .floating: "Double"
    case .integer(let bits, let isSigned): (isSigned ? "Int" : "UInt") + (bits == 64 ? "" : String(bits))
    case .formatted: written.description == "UUID" ? "UUID" : "URL"
    case .byStrategy: written.description == "Date" ? "Date" : "Data"
    case .openEnum: "GraphQLEnum"
    }
  }
}
