import ContractBase
import ContractCore
import ContractServer

extension Verification {
  /// A case for each stub that answered, and for each kind of request that none did.
  package init(served tally: Journal.Tally, others: [CaseResult], isStrict: Bool) {
    self.init()
    cases =
      tally.findings.map { subject, findings in
        let place = Location.line(subject.line, of: subject.file ?? "requests")
        return CaseResult(.contract, name: subject.name, at: place, findings: Rules.standard.judge(findings))
      }.sorted { ($0.file, $0.position.line, $0.name) < ($1.file, $1.position.line, $1.name) } + others
    for index in cases.indices { cases[index].decide(isStrict: isStrict) }
  }
}
