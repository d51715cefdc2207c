import GraphQLSyntax
import GraphQLTypes

/// The replies that a schema allows to one operation, and what went wrong as an app took them.
package struct Exploration {
  /// Follows the checker through a reply, to learn what field stands at a path.
  private final class FieldFinder: BodyObserver {
    let path: [PathStep]
    var found: (value: Value, slot: Slot)?

    init(_ path: [PathStep]) { self.path = path }

    func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
      if path == self.path { found = (value, slot) }
    }
  }

  /// One reply to try.
  package struct Trial {
    let execution: Execution
    /// Nil for a full reply.
    var variant: ReplyVariant?
    /// The value that a variable is taken to have, though the test gave none.
    var assumption: Value.Member?

    /// What to give of `data`, so that filling in the rest makes it.
    package var given: Value { variant?.given ?? Value(.object([])) }
  }

  /// The full reply to the first execution.
  package let full: Trial
  /// To be tried after that, in order.
  package private(set) var others: [Trial] = []
  private let project: Project
  /// What takes the replies, as a message names it.
  private let taker: String
  private let location: Location
  /// What the full reply threw, and what each choice of a type did.
  private var baseFailures: [String?: String] = [:]
  private var all: [Finding] = []

  /// `further` are other requests of the same operation, which may select more.
  package init(
    of execution: Execution, and further: [Execution] = [], in project: Project, takenBy taker: String,
    at location: Location
  ) {
    self.project = project
    self.taker = taker
    self.location = location
    full = Trial(execution: execution)
    var seen: Set<[String]> = []
    for execution in [execution] + further {
      others += ReplyVariant.onEachType(of: execution.operation, in: project.schema, variables: execution.values)
        .filter { $0.isPossible && seen.insert($0.identity).inserted }.map { Trial(execution: execution, variant: $0) }
    }
  }

  /// Adds the full reply for each value of each Boolean variable that has none, as `@skip` and `@include` follow them.
  package mutating func varyOpenConditions() {
    let execution = full.execution
    for variable in execution.operation.definition.variables
    where variable.type.name == .boolean && execution.values[variable.name] == nil {
      for choice in [false, true].map({ Value.Member(variable.name, Value(.boolean($0))) }) {
        let chosen = Execution(execution.operation, from: execution.origin, values: execution.values + [choice])
        others.append(Trial(execution: chosen, assumption: choice))
      }
    }
  }

  package var findings: JudgedFindings { project.rules.judge(all.distinct) }

  /// Tries every reply's `data` on a decoder.
  ///
  /// An enum of currencies, at each price, would make thousands of replies. So a value is first tried at all its places
  /// at once, and at each alone only if that throws.
  package mutating func tryAll(on decode: ([UInt8]) throws -> Void) throws {
    let groups = Dictionary(grouping: others) { $0.variant?.enumGroup }
    var passes: [[String]: Bool] = [:]
    for trial in [full] + others {
      if let key = trial.variant?.enumGroup, let group = groups[key], group.count > 1 {
        if passes[key] == nil {
          let bytes = try data(of: trial, given: group.map(\.given).reduce(trial.given, Self.merged)).jsonBytes()
          passes[key] = (try? decode(bytes)) != nil
        }
        if passes[key] == true { continue }
      }
      let bytes = try data(of: trial).jsonBytes()
      do { try decode(bytes) } catch { try record(error, for: trial) }
    }
  }

  private static func merged(_ first: Value, _ second: Value) -> Value {
    if let items = first.items, let others = second.items { return Value(zip(items, others).map(merged)) }
    guard let members = first.members, let others = second.members else { return first }
    let own = members.map { member in
      Value.Member(member.key, others[member.key].map { merged(member.value, $0) } ?? member.value)
    }
    return Value(.object(own + others.filter { members[$0.key] == nil }))
  }

  private func data(of trial: Trial, given: Value? = nil) throws -> Value {
    try Filler.data(
      for: trial.execution.operation, given: given ?? trial.given, variables: trial.execution.values,
      samples: project.samples)
  }

  /// A reply that throws just as the one that it varies did says nothing new.
  package mutating func record(_ error: any Error, for trial: Trial) throws {
    let complaint = Self.complaint(of: error)
    let variant = trial.variant
    let isFull = variant == nil && trial.assumption == nil
    let choices: [String?] = [nil] + (variant?.choices ?? [])
    guard !choices.contains(where: { baseFailures[$0] == complaint }) else { return }
    if isFull || variant?.isChoiceOfType == true { baseFailures[choices[choices.count - 1]] = complaint }
    let data = try data(of: trial)
    var finding = Finding(.undecodableReply, "", at: location, about: variant?.coordinate)
    finding.path = [.key(.data)] + (variant?.path ?? [])
    var reason = variant?.reason ?? "the server may send a reply with every selected field set"
    var advice = ""
    if let assumption = trial.assumption {
      reason = "$\(assumption.key) may be \(assumption.value.json), which leaves fields out"
      advice = "; if it never is, give its value in `variables:`"
    } else if isFull, let path = Self.context(of: error).map(Self.path), let (value, slot) = field(at: path, in: data),
      let type = slot.definition?.type
    {
      if case .keyNotFound = error as? DecodingError {
      } else {
        reason = "\(slot.coordinate) is \(type), so it may be \(value.json.shortened(to: 80))"
      }
      finding.coordinate = slot.coordinate
      finding.path = path.withoutIndices
      if project.schema[type.name]?.isCustomScalar == true, project.configuration.dialect.examples[type.name] == nil {
        advice = "; if the server sends another form of \(type.name), give it an `example` under `scalars`"
      }
    }
    finding.message = "\(reason), and \(taker) then throws: \(complaint)\(advice)"
    all.append(
      finding.with(variant?.isAdvisory == true ? .warning : .error).noting(
        "the reply's data was \(data.json.shortened(to: 2000))", at: nil))
  }

  private func field(at path: [PathStep], in data: Value) -> (value: Value, slot: Slot)? {
    let finder = FieldFinder(path)
    let body = ValueDocument(root: Value(data: data, errors: nil).placed(at: .none), source: location.source)
    _ = project.bodyChecker.check(body, against: full.execution.expectation, observer: finder)
    return finder.found
  }

  private static func context(of error: any Error) -> DecodingError.Context? {
    switch error as? DecodingError {
    case .dataCorrupted(let context), .keyNotFound(_, let context), .typeMismatch(_, let context),
      .valueNotFound(_, let context):
      context
    default: nil
    }
  }

  /// From the top of the reply, whether the model starts there or at `data`.
  private static func path(in context: DecodingError.Context) -> [PathStep] {
    let path = context.codingPath.map { $0.intValue.map(PathStep.index) ?? .key(Name($0.stringValue)) }
    return path.first == .key(.data) ? path : [.key(.data)] + path
  }

  private static func complaint(of error: any Error) -> String {
    guard let context = context(of: error) else { return "\(error)".shortened(to: 500) }
    let place = path(in: context).dotted
    if case .keyNotFound(let key, _) = error as? DecodingError {
      return "it needs \(key.stringValue) in \(place), which the reply doesn't have"
    }
    return "at \(place), \(context.debugDescription)"
  }
}
