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

  /// To be tried after the full reply, in order.
  package let variants: [ReplyVariant]
  private let execution: Execution
  private let project: Project
  /// What takes the replies, as a message names it.
  private let taker: String
  private let location: Location
  /// What the full reply threw, and what each choice of a type did.
  private var baseFailures: [String?: String] = [:]
  private var all: [Finding] = []

  package init(of execution: Execution, in project: Project, takenBy taker: String, at location: Location) {
    self.execution = execution
    self.project = project
    self.taker = taker
    self.location = location
    variants = ReplyVariant.all(of: execution.operation, in: project.schema, variables: execution.values).filter(
      \.isPossible)
  }

  package var findings: JudgedFindings { project.rules.judge(all.distinct) }

  /// The `data` of a variant or, given none, of the full reply.
  package func data(of variant: ReplyVariant?) throws -> Value {
    try Filler.data(
      for: execution.operation, given: variant?.given ?? Value(.object([])), variables: execution.values,
      samples: project.samples)
  }

  /// A variant that throws just as the reply that it varies did says nothing new.
  package mutating func record(_ error: any Error, for variant: ReplyVariant?) throws {
    let complaint = Self.complaint(of: error)
    let choices: [String?] = [nil] + (variant?.choices ?? [])
    guard !choices.contains(where: { baseFailures[$0] == complaint }) else { return }
    if variant?.isChoiceOfType != false { baseFailures[choices[choices.count - 1]] = complaint }
    let data = try data(of: variant)
    var finding = Finding(.undecodableReply, "", at: location, about: variant?.coordinate)
    finding.path = [.key(.data)] + (variant?.path ?? [])
    var reason = variant?.reason ?? "the server may send a reply with every field set"
    var advice = ""
    if variant == nil, let path = Self.context(of: error).map(Self.path), let (value, slot) = field(at: path, in: data),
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
    _ = project.bodyChecker.check(body, against: execution.expectation, observer: finder)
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
