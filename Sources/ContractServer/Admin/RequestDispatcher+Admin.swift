import ContractBase
import ContractCore
import ContractEngine
import ContractThreads
import Foundation

/// What the admin routes tell of a server or a session, and do to its subscriptions.
extension RequestDispatcher {
  /// The verdict is that of the whole server.
  var status: Value {
    let tally = journal.tally
    let findings = tally.findings.values.joined()
    return Value(object: [
      "failing": Value(.boolean(findings.contains { $0.isError || options.isStrict })),
      "requests": Value(tally.requests), "errors": Value(findings.count(where: \.isError)),
      "warnings": Value(findings.count { !$0.isError }), "rejectedEdit": journal.rejectedEdit?.value(),
      "session": sessionName.map(Value.init), "sessions": Value(sessions.names.map(Value.init)),
    ])
  }

  var stubList: Value {
    let hits = journal.hits
    return Value(
      stubs.engine.routes.contracts.filter { $0.objects == nil }.map { contract in
        let subject = Journal.Subject(contract)
        return Value(object: [
          "name": Value(subject.name), "file": subject.file.map(Value.init), "line": Value(subject.line),
          "scenario": contract.conditions.scenario.map(Value.init), "hits": Value(hits[subject] ?? 0),
        ])
      })
  }

  /// Sends each contract's events to the subscriptions that it matches. The app may be a moment from opening one.
  func push(_ contracts: [Contract]) throws {
    for contract in contracts {
      guard contract.selector != nil else {
        throw Finding(.invalidContract, "only a graphQL contract has events for a subscription", at: contract.location)
      }
      let stopwatch = Stopwatch()
      while case let open = streams.withLock({ Array($0.values) }),
        try open.count(where: { try contract.matches($0.call) && $0.push(contract) }) == 0
      {
        guard stopwatch.seconds < options.limits.subscriber else {
          let message =
            "no open subscription matches \(Value(contract.name).json); "
            + (open.isEmpty
              ? "none is open, and a stub keeps one open with `then: hang`"
              : "open are \(listed(open.map(\.call.summary).sorted(), "and"))")
          throw Finding(.missingRequest, message, at: contract.location)
        }
        Thread.sleep(forTimeInterval: 0.01)
      }
    }
  }
}
