import ContractBase

/// Makes a copy of a fragment for each set of arguments that it is spread with, so that no copy has variables of its own.
struct FragmentExpander {
  /// A fragment's own variables. One that has neither an argument nor a default maps to nil.
  private typealias Scope = [Name: Value?]

  /// Arguments that grow from spread to spread can make the copies exponential. `docs/reference/limits.md` states this.
  private static var stepLimit: Int { 1_000_000 }

  private let fragments: FragmentSet
  /// By a fragment's name and its arguments.
  private var names: [String: Name] = [:]
  private var copyCounts: [Name: Int] = [:]
  private var waiting: [(fragment: FragmentDefinition, name: Name, scope: Scope)] = []
  private var scope: Scope = [:]
  /// Those of the definition that is being copied.
  private var spreads: [FragmentSpread] = []
  private var steps = 0

  private init(fragments: FragmentSet) { self.fragments = fragments }

  static func expand(_ operation: OperationDefinition, with fragments: FragmentSet) -> Result<
    ResolvedOperation, Finding
  > {
    var expander = FragmentExpander(fragments: fragments)
    let selections = expander.copy(operation.selectionSet)
    let definition = OperationDefinition(
      description: operation.description, kind: operation.kind, name: operation.name, location: operation.location,
      extent: operation.extent, variables: operation.variables, directives: operation.directives,
      selectionSet: selections, spreads: expander.spreads)
    var copies = FragmentSet()
    while expander.steps < stepLimit, let copy = expander.nextCopy() { copies.add(copy) }
    guard expander.steps < stepLimit else {
      let message = "putting the arguments into these fragments takes more than the limit of \(stepLimit) steps"
      return .failure(Finding(.limitExceeded, message, at: operation.location))
    }
    return .success(ResolvedOperation(definition) { copies[$0.name] })
  }

  private mutating func nextCopy() -> FragmentDefinition? {
    guard let (fragment, name, values) = waiting.popLast() else { return nil }
    (scope, spreads) = (values, [])
    let selections = copy(fragment.selectionSet)
    return FragmentDefinition(
      description: nil, name: NameUse(name, at: fragment.location), extent: fragment.extent, variables: [],
      typeCondition: fragment.typeCondition, directives: copy(fragment.directives), selectionSet: selections,
      spreads: spreads)
  }

  private mutating func copy(_ set: SelectionSet) -> SelectionSet {
    steps += set.selections.count
    return SelectionSet(set.selections.map { copy($0) }, span: set.span)
  }

  private mutating func copy(_ selection: Selection) -> Selection {
    switch selection {
    case .field(let field):
      return .field(
        Field(
          key: field.key, name: field.name, location: field.location, arguments: copy(field.arguments),
          directives: copy(field.directives), selectionSet: field.selectionSet.map { copy($0) }))
    case .inline(let inline):
      return .inline(
        InlineFragment(
          typeCondition: inline.typeCondition, directives: copy(inline.directives),
          selectionSet: copy(inline.selectionSet)))
    case .spread(let spread):
      let name = NameUse(nameOfCopy(for: spread), at: spread.location)
      spreads.append(FragmentSpread(name: name, arguments: [], directives: copy(spread.directives)))
      return .spread(spreads[spreads.count - 1])
    }
  }

  /// The first copy keeps the fragment's name.
  private mutating func nameOfCopy(for spread: FragmentSpread) -> Name {
    guard let fragment = fragments[spread.name], steps < Self.stepLimit else { return spread.name }
    let given = copy(spread.arguments)
    let values = fragment.variables.map { ($0.name, given[$0.name] ?? $0.defaultValue) }
    let key = "\(spread.name)(\(values.map { $1?.literal ?? "" }.joined(separator: ",")))"
    steps += values.count + key.utf8.count / 64
    if let known = names[key] { return known }
    let count = copyCounts[spread.name, default: 0] + 1
    let name = count == 1 ? spread.name : Name("\(spread.name)#\(count)", lifetime: spread.location.source.nameLifetime)
    (names[key], copyCounts[spread.name]) = (name, count)
    waiting.append((fragment, name, Scope(values) { first, _ in first }))
    return name
  }

  private mutating func copy(_ directives: [Directive]) -> [Directive] {
    directives.map { Directive(name: $0.name, location: $0.location, arguments: copy($0.arguments)) }
  }

  /// A member whose variable has no value is left out.
  private mutating func copy(_ members: [Value.Member], depth: Int = 0, at span: Span? = nil) -> [Value.Member] {
    members.compactMap { member in
      copy(member.value, depth: depth, at: span).map { Value.Member(member.key, $0, keySpan: span ?? member.keySpan) }
    }
  }

  /// An argument may be written in another file, so it takes the `span` of the variable that it stands in for.
  private mutating func copy(_ value: Value, depth: Int, at span: Span?) -> Value? {
    steps += depth > Limits.nesting ? Self.stepLimit : 1
    guard steps < Self.stepLimit else { return nil }
    var kind = value.kind
    switch kind {
    case .variable(let name):
      if span == nil, let given = scope[name] { return given.flatMap { copy($0, depth: depth, at: value.span) } }
    case .list(let items):
      kind = .list(items.map { copy($0, depth: depth + 1, at: span) ?? Value(.null, span ?? $0.span) })
    case .object(let members): kind = .object(copy(members, depth: depth + 1, at: span))
    default: break
    }
    return Value(kind, span ?? value.span)
  }
}
