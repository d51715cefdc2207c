import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Follows the checker through one body, proposing mends and noting what the contract relies on.
final class MendCollector: BodyObserver {
  /// A key that isn't selected, and looks like one that is absent.
  private struct Stray {
    let member: Value.Member
    let object: Value
    let finding: Finding
    let meant: Name
    /// The type of the key that it looks like, where the schema alone says.
    let type: TypeReference?
    /// That the key which it looks like is missing.
    var absence: Finding?
  }

  /// The most values that are invented for one body.
  private static var inventionLimit: Int { 100_000 }

  private var notes: BodyNotes
  private let project: Project
  private let body: ValueDocument
  private let notation: Mend.Notation
  private let conversions: Conversions
  private var fit: BodyFit
  /// Without the operation, any key may be an alias.
  private var knowsKeys = true
  /// By the path of the key that each looks like.
  private var strays: [[PathStep]: Stray] = [:]
  /// The paths of values that may be of several types.
  private var abstract: Set<[PathStep]> = []
  /// Keys that are a field's own name where the operation gives it an alias.
  private var unaliased: [Stray] = []
  /// How many absent keys select each field, by the path that it would have under its own name.
  private var absences: [[PathStep]: Int] = [:]
  private var invented = 0

  init(adding notes: BodyNotes, body: ValueDocument, notation: Mend.Notation, project: Project) {
    self.notes = notes
    self.body = body
    self.notation = notation
    self.project = project
    conversions = Conversions(project: project, source: body.source)
    fit = BodyFit(body.root)
  }

  func collect(against expectation: Expectation) -> BodyNotes {
    knowsKeys = expectation.level == .operation
    _ = project.bodyChecker.check(body, against: expectation, observer: self)
    for stray in strays.values.sorted(by: { $0.member.keySpan.start < $1.member.keySpan.start }) {
      _ = settle(stray, as: stray.type)
    }
    for stray in unaliased {
      rename(stray, isGuess: absences[stray.finding.path ?? []] != 1)
    }
    if invented > Self.inventionLimit {
      notes.leaveAlone(body, because: "it would take too much invention")
    } else if fit.isMostlyForeign, notes.findings.hasErrors {
      notes.leaveAlone(body, because: "most of this body doesn't fit, so it may be another operation's")
    } else if case let foreign = fit.foreignObjects, !foreign.isEmpty {
      notes.mends.removeAll { mend in foreign.contains { mend.finding.path?.starts(with: $0) == true } }
      notes.refusal = "most of an object's keys don't fit, so it may be of another type"
    }
    return notes
  }

  func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    notes.values.append(key.source[value.span])
    notes.keys.append(key)
    fit.hasSelectedKey = true
    if value.members != nil, project.schema[type.name]?.objectTypes.count != 1 { abstract.insert(path) }
  }

  func resolve(_ object: Location, as type: NamedType, path: [PathStep]) { notes.objects.append((object, type)) }

  func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan) {
    guard !project.rules.judge([finding]).isEmpty else { return }
    let path = finding.path ?? []
    let isTypeGuessed = abstract.contains(Array(path.dropLast()))
    switch fault {
    case .missing(let slot, let object, _):
      if let name = slot.field?.name { absences[path.dropLast() + [.key(name)], default: 0] += 1 }
      strays[path]?.absence = finding
      if let stray = strays.removeValue(forKey: path), settle(stray, as: slot.definition?.type) { return }
      guard let type = slot.definition?.type, let value = invent(type, in: slot, for: finding, plan: plan) else {
        return
      }
      propose(.add(slot.key, value, to: object), finding, isGuess: !slot.isTypename || isTypeGuessed)
    case .unexpected(let member, let object, let type, let meant):
      guard knowsKeys else { return spare(member) }
      guard let meant, case let target = Array(path.dropLast()) + [.key(meant)], strays[target] == nil else {
        return drop(member, from: object, finding)
      }
      strays[target] = Stray(
        member: member, object: object, finding: finding, meant: meant, type: (type[member.key] ?? type[meant])?.type)
    case .typename(let value, _, let resolved):
      guard resolved.kind == .object else { return }
      propose(
        .replace(value, with: Value(resolved.name.description)), finding,
        isGuess: isTypeGuessed || finding.code != .placeholderTypename)
    case .misfit(let value, _, let slot) where slot.isTypename:
      guard let owner = slot.coordinate.type.flatMap({ project.schema[$0] }), owner.kind == .object else { return }
      propose(.replace(value, with: Value(owner.name.description)), finding, isGuess: isTypeGuessed || !value.isNull)
    case .misfit(let value, let type, let slot):
      guard knowsKeys || slot.field != nil else { return spare(Value.Member(slot.key, value)) }
      guard !value.isNull || !isBlamedByAnError(path) else {
        return refuse("an error says that this field failed, so its nearest nullable parent should be null")
      }
      guard notation.isJSON || (value.items == nil && value.members == nil) || conversions.survivesReprinting(value)
      else {
        return refuse("writing this value anew would lose a comment, an anchor or a number's spelling")
      }
      if let converted = conversions.convert(value, to: type) {
        let losesKey = body.findings.contains {
          $0.code == .duplicateKey && $0.location.map { value.span.range.contains($0.span.start) } == true
        }
        guard !losesKey else { return refuse("writing this value anew would lose a key that it has twice") }
        return propose(.replace(value, with: converted.value), finding, isGuess: converted.isGuess)
      }
      var required = type
      required.isNonNull = true
      guard let new = invent(required, in: slot, for: finding, plan: plan), !new.isEquivalent(to: value)
      else { return }
      fit.lose(value)
      propose(.replace(value, with: new), finding, isGuess: true)
    }
  }

  private func propose(_ action: Mend.Action, _ finding: Finding, isGuess: Bool) {
    notes.mends.append(
      Mend(action: action, source: body.source, finding: finding, notation: notation, isGuess: isGuess))
  }

  private func rename(_ stray: Stray, isGuess: Bool) {
    propose(.rename(stray.member, to: stray.meant), stray.finding, isGuess: isGuess)
    notes.mends[notes.mends.count - 1].absence = stray.absence
  }

  private func refuse(_ reason: String) { notes.refusal = reason }

  private func isBlamedByAnError(_ path: [PathStep]) -> Bool {
    let steps = Value(path.dropFirst().map(\.value))
    return body.root[.errors]?.items?.contains { $0[.path]?.isEquivalent(to: steps) == true } == true
  }

  private func spare(_ member: Value.Member) {
    notes.protect(member, in: body.source)
    notes.refusal = "the operation isn't known, so any key may be an alias; see `operations` in .contracts.yml"
  }

  /// A field that exists is only ever too much, and stays.
  private func drop(_ member: Value.Member, from object: Value, _ finding: Finding) {
    guard finding.code == .unknownField else { return }
    let path = Array((finding.path ?? []).dropLast())
    fit.lose(member, of: object, at: path, isTypeGuessed: abstract.contains(path))
    propose(.drop(member, from: object), finding, isGuess: true)
  }

  /// Renames a stray key whose value suits the key that it looks like. Returns whether that key is seen to.
  private func settle(_ stray: Stray, as type: TypeReference?) -> Bool {
    let isAliased = stray.finding.code != .unknownField
    if isAliased || type.map({ conversions.suits(stray.member.value, $0) }) == true {
      fit.hasSelectedKey = true
      if isAliased {
        unaliased.append(stray)
      } else {
        rename(stray, isGuess: true)
      }
      return true
    }
    // An object or a list is too much to throw away on a doubt.
    guard stray.member.value.members == nil, stray.member.value.items == nil else { return true }
    drop(stray.member, from: stray.object, stray.finding)
    return false
  }

  private func invent(_ type: TypeReference, in slot: Slot, for finding: Finding, plan: SelectionPlan) -> Value? {
    guard invented <= Self.inventionLimit else { return nil }
    let path = finding.path ?? []
    let made = Filler.least(
      type, in: slot, at: Array(path.dropFirst(path.first == .key(.data) ? 1 : 0)), plan: plan, samples: project.samples
    )
    invented += made?.count ?? 0
    if let made, invented <= Self.inventionLimit { return made.value }
    let excess =
      made == nil ? "\(Filler.leastLimit) values for \(finding.subject)" : "\(Self.inventionLimit) values for one body"
    notes.findings.append(Finding(.limitExceeded, "fix would have to invent more than \(excess)", at: finding.location))
    invented = .max
    return nil
  }
}
