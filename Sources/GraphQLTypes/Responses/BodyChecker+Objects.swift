import ContractBase
import GraphQLSyntax

extension BodyChecker {
  /// Checks objects that are declared under the names of their types. Any field may be absent.
  package func check(objects: [Value.Member], in source: Source, observer: (any BodyObserver)? = nil) -> [Finding] {
    let plan = SelectionPlan(schema: schema, operation: nil)
    let checker = DataChecker(
      plan: plan, conventions: conventions, source: source, level: .schema, isOfGiven: true, observer: observer)
    var findings: [Finding] = []
    for entry in objects {
      guard let type = schema[entry.key], type.kind == .object else {
        let names = schema[entry.key]?.objectTypes ?? schema.types.filter { $0.kind == .object }.map(\.name)
        let hint = Suggestions.hintOrChoices(for: entry.key, among: Array(names))
        let message = "the schema has no object type \(entry.key)\(hint)"
        findings.append(Finding(.unknownField, message, at: source[entry.keySpan], about: Coordinate(entry.key)))
        continue
      }
      for (index, written) in (entry.value.items ?? [entry.value]).enumerated() {
        guard !written.isDeeper(than: Limits.nesting) else { return [Limits.tooDeep(at: source[written.span])] }
        onLargeStack {
          let object = withConnectionsSpelledOut(written, of: type)
          checker.path = [.key(entry.key)] + (entry.value.items == nil ? [] : [.index(index)])
          checker.check(object, object.members ?? [], as: type, declared: type, plan.rootShape(on: type), in: nil)
        }
      }
    }
    return findings + checker.findings
  }

  private func withConnectionsSpelledOut(_ value: Value, of declared: NamedType) -> Value {
    if let items = value.items {
      return Value(.list(items.map { withConnectionsSpelledOut($0, of: declared) }), value.span)
    }
    guard declared.kind.isComposite, var members = value.members else { return value }
    let type = schema.composite(members[.typename]?.string.flatMap(Name.init(known:))) ?? declared
    for (index, member) in members.enumerated() {
      guard let field = type[member.key]?.type, let named = schema[field.name] else { continue }
      let spelled = field.isList ? nil : Connection(named, in: schema)?.spelledOut(member.value)
      members[index].value = withConnectionsSpelledOut(spelled ?? member.value, of: named)
    }
    return Value(.object(members), value.span)
  }
}
