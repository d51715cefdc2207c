import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import GraphQLTypes

/// What one contract would have changed in its body, and what it relies on there.
struct BodyNotes: Sendable {
  let owner: Location
  /// Whether the contract is one of this run's. Another only has a say in the text that it shares.
  let isChosen: Bool
  /// Whether it is a Swift string that is known for a reply, and may be mended.
  private(set) var isSwiftReply = false
  var findings: [Finding]
  var mends: [Mend] = []
  /// Why some errors get no mend.
  var refusal: String?
  /// Each value that was checked, each key that is selected, and each object with the type that it was taken for.
  var values: [Location] = []
  var keys: [Location] = []
  var objects: [(Location, NamedType)] = []
  /// Text that must stay as it is.
  var protected: [Location] = []

  init(for checked: CheckedContract, isChosen: Bool, in project: Project) {
    let contract = checked.contract
    owner = contract.location
    findings = Array(checked.findings)
    self.isChosen = isChosen
    // An anchor can be shared by a body and a selector's variables.
    for variable in contract.variables { protect(variable.value, in: contract.location.source) }
    guard let reply = checked.rendered else { return }
    guard let results = StreamedResults(of: reply) else {
      add(reply, declaredAs: contract.reply?.body, of: checked, in: project)
      return
    }
    guard reply.events != nil, !results.hasPatches else {
      for body in results.parts.compactMap(\.document) {
        leaveAlone(body, because: "fix edits whole results and events, and these are the parts of a body")
      }
      return
    }
    for (event, body) in zip(results.parts, contract.reply?.bodies ?? []) {
      add(event, declaredAs: body, of: checked, in: project)
    }
  }

  private mutating func add(
    _ reply: RenderedReply, declaredAs declared: Body?, of checked: CheckedContract, in project: Project
  ) {
    guard let body = reply.given ?? reply.document else { return }
    guard checked.skipReason == nil, declared != nil, !reply.isMustache else {
      leaveAlone(body, because: checked.skipReason == nil ? "a script or a Mustache template makes this body" : nil)
      return
    }
    if let reason = checked.objectionToEditing {
      leaveAlone(body, because: reason)
      return
    }
    let notation = Self.notation(of: body, declaredAs: declared, in: checked)
    isSwiftReply = notation.isSwift
    for comma in project.rules.judge(body.findings) {
      guard let span = comma.location?.span else { continue }
      mends.append(
        Mend(action: .removeComma(span), source: body.source, finding: comma, notation: notation, isGuess: false))
    }
    // While the operation is invalid, what the body should hold isn't known.
    guard !findings.contains(where: { $0.isError && $0.topic != .body }), !checked.expectations.isEmpty else {
      protect(body.root, in: body.source)
      return
    }
    for var expectation in checked.expectations {
      expectation.isOfGiven = reply.given != nil
      self = MendCollector(adding: self, body: body, notation: notation, project: project).collect(against: expectation)
    }
    guard let pairing = checked.pairing else { return }
    for index in mends.indices {
      // An alias is one operation's, and the reply may be a rival's.
      if case .rename = mends[index].action, !pairing.rivals.isEmpty { mends[index].isGuess = true }
      if pairing.isGuessed { mends[index].isGuess = true }
    }
  }

  mutating func protect(_ value: Value, in source: Source) {
    protected.append(source[value.span])
    for item in value.items ?? [] { protect(item, in: source) }
    for member in value.members ?? [] { protect(member, in: source) }
  }

  mutating func protect(_ member: Value.Member, in source: Source) {
    protected.append(source[member.keySpan])
    protect(member.value, in: source)
  }

  /// No edit is made in the body, for this contract or for any other.
  mutating func leaveAlone(_ body: ValueDocument, because reason: String?) {
    mends = []
    refusal = reason
    protect(body.root, in: body.source)
    protected += body.findings.compactMap(\.location)
  }

  private static func notation(of body: ValueDocument, declaredAs declared: Body?, in checked: CheckedContract)
    -> Mend.Notation
  {
    func quoting(of value: Value) -> Mend.Notation.Quoting? {
      value.string == nil ? nil : .init(firstByte: checked.contract.location.source.bytes[value.span.start])
    }
    return switch declared?.content {
    case .json(let value), .text(let value): Mend.Notation(isJSON: value.string != nil, quoting: quoting(of: value))
    case .yaml(let value): Mend.Notation(isJSON: false, quoting: quoting(of: value))
    case .fill: Mend.Notation(isJSON: false)
    case .found: Mend.Notation(isSwift: checked.pairing?.form == .string || checked.contract.origin == .source)
    default: Mend.Notation(isJSON: !FileScanner.yamlSuffixes.contains(FilePath.suffix(of: body.source.path)))
    }
  }
}
