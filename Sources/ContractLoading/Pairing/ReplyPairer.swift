import ContractBase
import ContractCore
import ContractEngine
import GraphQLTypes

/// Says what the JSON that was found in one project's fixtures and Swift is a reply to.
///
/// `ReplyClassifier` says whether it is a reply, and `OperationChooser` to which operation.
package final class ReplyPairer: Sendable {
  let project: Project
  private let index = Once<PairingIndex.ByRole>()

  package init(_ project: Project) { self.project = project }

  package func pair(_ reply: FoundReply) -> Pairing {
    let index = index.get { PairingIndex.ByRole(project.catalog) }
    return PairingBuilder(chooser: OperationChooser(reply: reply, project: project, index: index)).pairing()
  }
}

/// Makes one reply's `Pairing`, with the findings for what can't be checked.
private struct PairingBuilder {
  let chooser: OperationChooser

  private var reply: FoundReply { chooser.reply }
  private var project: Project { chooser.project }

  func pairing() -> Pairing {
    switch ReplyClassifier(chooser: chooser).kind() {
    case .reply(let body, let scores): paired(body, scores)
    case .bareReply(let body, let scores): paired(bare: body, scores)
    case .malformed(let finding, let standing): uncheckable(finding, standing: standing)
    case .doubtful(let reason): uncheckable(unpaired(since: reason))
    case .foreign(let reason, let location): uncheckable(unpaired(since: reason, at: location), isForeign: true)
    case .unrelated: Pairing(subject: .unrelated, form: reply.form, standing: .unrelated, isForeign: true)
    }
  }

  private func paired(_ body: ValueDocument, _ scores: [PairingScore]) -> Pairing {
    let best = chooser.breakTie(among: scores)
    if let use = reply.namedOperation, best.operation == nil {
      let message = "the app has no operation named \(use.name)\(project.catalog.hint(forOperation: use.name))"
      return uncheckable(Finding(.unknownOperation, message, at: use.location).naming(use.name))
    }
    let isPoorMatch = best.operation != nil && !best.explainsMost && reply.namedOperation == nil
    return Pairing(
      subject: .reply(body), form: reply.form, standing: .reply(best.rank), operation: best.operation,
      rivals: scores.compactMap(\.operation).filter { $0 !== best.operation }, isMostlyExplained: best.explainsMost,
      hidesObjects: best.hidesObjects, explained: best.explained,
      findings: reply.doubts + (isPoorMatch ? findings(ofRestOf: body, beyond: best) : []))
  }

  private func paired(bare body: ValueDocument, _ scores: [PairingScore]) -> Pairing {
    var pairing = paired(body, scores)
    pairing.isGuessed = reply.namedOperation == nil
    if reply.form == .fixture {
      let message = "the body has neither data nor errors; a server wraps its result in { \"data\": ... }"
      pairing.findings.append(Finding(.noEnvelope, message, at: body.source[body.root.span]))
    }
    return pairing
  }

  private func uncheckable(_ finding: Finding, standing: Pairing.Standing = .doubtful, isForeign: Bool = false)
    -> Pairing
  {
    Pairing(subject: .uncheckable(finding), form: reply.form, standing: standing, isForeign: isForeign)
  }

  private func unpaired(since reason: String, at location: Location? = nil) -> Finding {
    var finding = Finding(.unpairedReply, "this reply wasn't checked, since \(reason)", at: location ?? reply.location)
    finding.cause = "unpaired"
    switch reply.body {
    case .json(let body): finding.tie(toUnchecked: body.root.jsonBytes())
    case .broken(_, let text): finding.tie(toUnchecked: text)
    }
    return finding
  }

  /// For a reply of which its operation selects little: a warning, and what the schema says of the rest.
  private func findings(ofRestOf body: ValueDocument, beyond score: PairingScore) -> [Finding] {
    let message =
      "no operation selects most of this reply: the nearest, \(score.title), has \(score.explained) of its "
      + "\(score.explained + score.unexplained) keys, and the rest was checked against the schema"
    var expectation = Expectation.schema
    expectation.isSentAsWritten = true
    let rest = project.bodyChecker.check(body, against: expectation).filter { score.leavesUnselected($0.path ?? []) }
    return [Finding(.unpairedReply, message, at: reply.location).with(.warning)] + rest
  }
}
