import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// A byte offset in a file, whatever path or derived text leads to it.
struct Place: Hashable, Sendable {
  let file: Files.Identity
  let offset: Int
}

/// One change to a body, not yet turned into text.
struct Mend: Sendable {
  enum Action: Sendable {
    case add(Name, Value, to: Value)
    case rename(Value.Member, to: Name)
    case drop(Value.Member, from: Value)
    case replace(Value, with: Value)
    case removeComma(Span)
  }

  let action: Action
  /// The text that the action's spans refer to.
  let source: Source
  let finding: Finding
  /// Whether the body is JSON text, and the first byte of the YAML string that holds it, if one does.
  let isJSON: Bool
  let quoting: UInt8?

  var location: Location {
    switch action {
    case .add(_, _, let object): source[object.span]
    case .rename(let member, _), .drop(let member, _): source[member.keySpan]
    case .replace(let value, _): source[value.span]
    case .removeComma(let span): source[span]
    }
  }

  /// What mends at one place must share to be the same mend.
  var signature: String {
    switch action {
    case .add(let key, _, _): "add \(key)"
    case .rename(_, let key): "rename \(key)"
    case .drop: "drop"
    case .replace(_, let value): "replace \(value.json)"
    case .removeComma: "comma"
    }
  }

  var summary: String {
    let path = finding.path?.dotted ?? ""
    switch action {
    case .add(_, let value, _): return "added \(path), with the invented value \(value.json.shortened(to: 200))"
    case .rename(_, let key): return "renamed \(path) to \(key)"
    case .drop(let member, _): return "dropped \(path), which was \(member.value.json.shortened(to: 200))"
    case .replace(let old, let new):
      return "changed \(path) from \(old.json.shortened(to: 200)) to \(new.json.shortened(to: 200))"
    case .removeComma: return "removed a trailing comma"
    }
  }
}

/// Follows the checker through one contract's body, proposing mends and noting what the contract relies on.
final class MendCollector: BodyObserver {
  struct Notes: Sendable {
    var mends: [Mend] = []
    /// Each value that was checked, each key that is selected, and each object with the type that it was taken for.
    var values: [Location] = []
    var keys: [Location] = []
    var objects: [(Location, NamedType)] = []
    /// Text that must stay as it is.
    var protected: [Location] = []
    var findings: [Finding] = []
    var owner: Location
  }

  private var notes: Notes
  /// The paths of objects of an interface or a union whose `__typename` is no possible type.
  private var guessed: Set<[PathStep]> = []
  /// For each absent key that another is to be renamed to, by its path: that other key.
  private var renames: [[PathStep]: Name] = [:]
  private let project: Project
  private let body: ValueDocument?
  private var isJSON = true
  private var quoting: UInt8?

  static func notes(for checked: CheckedContract, in project: Project) -> Notes {
    MendCollector(checked, project).notes
  }

  private init(_ checked: CheckedContract, _ project: Project) {
    let (contract, source) = (checked.contract, checked.contract.location.source)
    self.project = project
    body = checked.rendered?.document
    notes = Notes(findings: project.configuration.judge(checked.findings), owner: contract.location)
    // An anchor can be shared by a body and a selector's variables.
    for variable in contract.variables { protect(variable.value, in: source) }
    guard let body else { return }
    guard checked.skipReason == nil else {
      protect(body.root, in: body.source)
      notes.protected += body.findings.compactMap(\.location)
      return
    }
    switch contract.reply?.body.content {
    case .json(let value), .text(let value):
      (isJSON, quoting) = (value.string != nil, value.string == nil ? nil : source.bytes[value.span.start])
    case .yaml(let value): (isJSON, quoting) = (false, value.string == nil ? nil : source.bytes[value.span.start])
    default: isJSON = !FileScanner.yamlSuffixes.contains(FilePath.suffix(of: body.source.path))
    }
    for comma in project.configuration.judge(body.findings) {
      if let span = comma.location?.span { propose(.removeComma(span), comma) }
    }
    // While the operation is invalid, what the body should hold isn't known.
    guard !notes.findings.contains(where: { $0.isError && $0.path == nil && $0.code != .trailingComma }),
      !checked.expectations.isEmpty
    else {
      protect(body.root, in: body.source)
      return
    }
    for expectation in checked.expectations {
      renames = [:]
      _ = project.bodyChecker.check(body, against: expectation, observer: self)
    }
    withdrawMendsOfForeignObjects()
  }

  /// An object whose type was a guess, and most of whose keys that type lacks, is something else altogether. Making it
  /// fit would throw most of it away.
  private func withdrawMendsOfForeignObjects() {
    var drops: [[PathStep]: Int] = [:]
    var foreign: Set<[PathStep]> = []
    for mend in notes.mends {
      guard case .drop(_, let object) = mend.action, let path = mend.finding.path.map({ Array($0.dropLast()) }),
        guessed.contains(path)
      else { continue }
      drops[path, default: 0] += 1
      if drops[path, default: 0] > max(2, (object.members?.count ?? 0) / 2) { foreign.insert(path) }
    }
    notes.mends.removeAll { mend in foreign.contains { mend.finding.path?.starts(with: $0) == true } }
  }

  private func protect(_ value: Value, in source: Source) {
    notes.protected.append(source[value.span])
    for item in value.items ?? [] { protect(item, in: source) }
    for member in value.members ?? [] {
      notes.protected.append(source[member.keySpan])
      protect(member.value, in: source)
    }
  }

  private func propose(_ action: Mend.Action, _ finding: Finding) {
    guard let body else { return }
    notes.mends.append(Mend(action: action, source: body.source, finding: finding, isJSON: isJSON, quoting: quoting))
  }

  func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    notes.values.append(key.source[value.span])
    notes.keys.append(key)
  }

  func resolve(_ object: Location, as type: NamedType, path: [PathStep]) { notes.objects.append((object, type)) }

  func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan) {
    guard !project.configuration.judge([finding]).isEmpty else { return }
    // Items of one list get distinct IDs, since a client's cache merges objects that share one.
    let item = finding.path?.reduce(0) { last, step in if case .index(let index) = step { index } else { last } }
    var sample = SampleBody(plan: plan, project: project, isMinimal: true, serial: (item ?? 0) + 1)
    switch fault {
    case .missing(let slot, let object, let type):
      if renames[finding.path ?? []] == nil {
        propose(.add(slot.key, sample.value(for: slot, of: type), to: object), finding)
      }
    case .unexpected(let member, let object, _, let meant):
      if let meant, renames.updateValue(member.key, forKey: (finding.path ?? []).dropLast() + [.key(meant)]) == nil {
        propose(.rename(member, to: meant), finding)
      } else if finding.code == .unknownField {
        propose(.drop(member, from: object), finding)
      }
    case .typename(let value, let declared, let resolved):
      if declared.kind.isAbstract { guessed.insert(Array((finding.path ?? []).dropLast())) }
      if resolved.kind == .object { propose(.replace(value, with: Value(resolved.name.description)), finding) }
    case .misfit(let value, let type, let slot):
      var required = type
      required.isNonNull = true
      guard !slot.isTypename else {
        let owner = slot.coordinate.type.flatMap { project.schema[$0] }
        if let owner, owner.kind == .object { propose(.replace(value, with: Value(owner.name.description)), finding) }
        return
      }
      let new = converted(value, to: type) ?? sample.value(required, in: slot)
      if !new.isEquivalent(to: value) { propose(.replace(value, with: new), finding) }
    }
  }

  /// The value in the type's own form, where its meaning is plain.
  private func converted(_ value: Value, to type: TypeReference) -> Value? {
    guard let named = project.schema[type.name], !value.isNull else { return nil }
    if type.isList { return named.kind.isComposite && value.members == nil ? nil : Value([value]) }
    if let items = value.items { return items.count == 1 && !items[0].isNull ? items[0] : nil }
    guard named.kind.isLeaf, let text = value.string ?? value.number ?? value.boolean?.description else { return nil }
    if named.kind == .enumeration {
      return Suggestions.nearest(to: text, among: named.memberNames).first.map(Value.init)
    }
    let parsed = try? JSONParser.parse(Source(path: "", text: text.lowercased())).root
    let rounded = parsed?.number.flatMap(Double.init).flatMap { Int32(exactly: $0.rounded()) }.map { Value(Int($0)) }
    let truth = text == "0" || text == "1" ? Value(.boolean(text == "1")) : nil
    return [parsed, Value(text), rounded, truth].compactMap { $0 }.first {
      !$0.isNull && project.configuration.dialect.expectation(unmetBy: $0, scalar: named.name) == nil
    }
  }
}
