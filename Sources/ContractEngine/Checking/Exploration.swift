import ContractBase
import ContractCore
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
    /// The values that variables are taken to have, though the test gave none.
    var assumption: [Value.Member] = []

    /// An app may do anything with a number, such as make that many rows, so only a decoder is given a huge one.
    package var isForDecoderOnly: Bool { variant?.isLargestInt == true }

    /// Why it may come.
    package var reason: String? { variant?.reason }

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
  private var baseFailures: [String?: Set<String>] = [:]
  private var all: [Finding] = []
  /// Those of `@skip` and `@include` that have no value.
  private var openVariables: Set<Name> = []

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
      others += variants(of: execution).filter { seen.insert($0.identity).inserted }.map {
        Trial(execution: execution, variant: $0)
      }
    }
  }

  private mutating func variants(of execution: Execution) -> [ReplyVariant] {
    let plan = SelectionPlan(schema: project.schema, operation: execution.operation, variables: execution.values)
    defer { openVariables.formUnion(plan.openVariables) }
    return ReplyVariant.onEachType(in: plan).filter(\.isPossible)
  }

  /// Adds the replies for the values that the variables of `@skip` and `@include` may take.
  ///
  /// With all false, and with all true, each change but an enum's is made again. Between those, each type is tried.
  package mutating func varyOpenConditions() {
    let names = openVariables.sorted()
    for choice in Self.choices(of: names.count) {
      let assumption = zip(names, choice).map { Value.Member($0, Value(.boolean($1))) }
      let execution = Execution(
        full.execution.operation, from: full.execution.origin, values: full.execution.values + assumption)
      let isUniform = Set(choice).count == 1
      let changes = variants(of: execution).filter { isUniform ? !$0.isEnumValue : $0.isChoiceOfType }
      others += ([nil] + changes).map { Trial(execution: execution, variant: $0, assumption: assumption) }
    }
  }

  /// Every choice of a few Booleans; of more, those in which at most one differs from the rest.
  private static func choices(of count: Int) -> [[Bool]] {
    guard count > 0 else { return [] }
    let positions = 0..<count
    guard count > 4 else { return (0..<1 << count).map { bits in positions.map { bits >> $0 & 1 == 1 } } }
    return [false, true].flatMap { rest in (-1..<count).map { odd in positions.map { $0 == odd ? !rest : rest } } }
  }

  package var findings: JudgedFindings { project.rules.judge(all.distinct) }

  /// Tries the `data` of every reply on a decoder.
  package mutating func tryAll(on decode: ([UInt8]) throws -> Void) throws {
    var previous: (variant: ReplyVariant, data: Value)?
    for trial in [full] + others {
      let derived = previous.flatMap { trial.variant?.data(from: $0.data, of: $0.variant) }
      let data = try derived ?? data(of: trial)
      previous = trial.variant.map { ($0, data) }
      do { try decode(data.jsonBytes()) } catch { try record(error, for: trial) }
    }
  }

  /// The `data` of the full reply, and of one for each other type that an object may have.
  package func fullReplies() throws -> [[UInt8]] {
    try ([full] + others.filter { $0.variant?.isChoiceOfType ?? true }).map { try data(of: $0).jsonBytes() }
  }

  private func data(of trial: Trial) throws -> Value {
    try Filler.data(
      for: trial.execution.operation, given: trial.given, variables: trial.execution.values, samples: project.samples)
  }

  /// A reply that throws just as the one that it varies did says nothing new.
  package mutating func record(_ error: any Error, for trial: Trial) throws {
    let complaint = Self.complaint(of: error)
    let variant = trial.variant
    // An enum of numbers knows more of the field than the schema says.
    if trial.isForDecoderOnly, complaint.contains("Cannot initialize") { return }
    let isFull = variant == nil && trial.assumption.isEmpty
    let choices: [String?] = [nil] + (variant?.choices ?? [])
    guard !choices.contains(where: { baseFailures[$0]?.contains(complaint) == true }) else { return }
    let isBase = variant?.isChoiceOfType != false
    if isBase { baseFailures[choices[choices.count - 1], default: []].insert(complaint) }
    let data = try data(of: trial)
    var finding = Finding(.undecodableReply, "", at: location, about: variant?.coordinate)
    finding.path = [.key(.data)] + (variant?.path ?? [])
    var reason = variant?.reason ?? "the server may send a reply with every selected field set"
    var advice = ""
    if isBase, !trial.assumption.isEmpty {
      reason =
        listed(trial.assumption.map { "$\($0.key) may be \($0.value.json)" }, "and") + ", which leaves fields out"
      advice = "; if the app never asks so, say what it does in `variables:`"
    } else if isFull, let path = Self.context(of: error).map(Self.path), let (value, slot) = field(at: path, in: data),
      let type = slot.definition?.type
    {
      if case .keyNotFound = error as? DecodingError {
      } else {
        reason = "\(slot.coordinate) is \(type), so it may be \(value.json.shortened(to: 80))"
      }
      finding.coordinate = slot.coordinate
      finding.path = path.withoutIndices
      if project.schema[type.name]?.isCustomScalar == true, project.settings.conventions.examples[type.name] == nil {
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
