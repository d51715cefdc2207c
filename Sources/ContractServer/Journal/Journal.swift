import ContractBase
import ContractCore

/// What a server has met: its newest requests and findings, and all that its verdict needs.
package final class Journal: Sendable {
  package enum News: Sendable {
    case request(Entry, Outcome)
    case finding(Finding)
  }

  /// The findings of each stub that answered, and of each kind of request that none did. A reset doesn't clear these.
  package struct Tally: Sendable {
    package fileprivate(set) var requests = 0
    package fileprivate(set) var hasGraphQL = false
    package fileprivate(set) var findings: [Subject: [Finding]] = [:]
  }

  private struct State {
    var entries = Ring<Entry>(capacity: Journal.capacity)
    var findings = Ring<KeptFinding>(capacity: Journal.capacity)
    var statements: Set<String> = []
    var tally = Tally()
  }

  private static var capacity: Int { 10_000 }
  /// For one request, and for one subject of the tally.
  private static var findingLimit: Int { 20 }

  private let log: (@Sendable (News) -> Void)?
  private let state = Locked(State())

  init(log: (@Sendable (News) -> Void)?) { self.log = log }

  package var tally: Tally { state.withLock { $0.tally } }

  func open(_ call: ReceivedCall, method: String, answeredBy contract: Contract?) -> Entry {
    let number = state.withLock { state in
      state.tally.requests += 1
      return state.tally.requests
    }
    let entry = Entry(call, method: method, answeredBy: contract, number: number)
    state.withLock { state in
      state.entries.append(entry)
      if entry.operation != nil { state.tally.hasGraphQL = true }
      guard let stub = entry.stub, state.tally.findings[stub] == nil, state.tally.findings.count < Self.capacity else {
        return
      }
      state.tally.findings[stub] = []
    }
    return entry
  }

  func close(_ entry: Entry, as outcome: Outcome) {
    entry.progress.withLock { $0.outcome = outcome }
    log?(.request(entry, outcome))
  }

  func add(_ findings: JudgedFindings, to entry: Entry?) {
    let kept = (findings.errors + findings.filter { !$0.isError }).prefix(Self.findingLimit).map(KeptFinding.init)
    guard !kept.isEmpty else { return }
    entry?.progress.withLock { progress in
      for new in kept { Self.add(new, to: &progress.findings, finding: \.finding) }
    }
    state.withLock { state in
      var subject = entry?.subject ?? Subject(name: "refused requests")
      if state.tally.findings[subject] == nil, state.tally.findings.count >= Self.capacity {
        subject = Subject(name: "other requests")
      }
      for new in kept { Self.add(new.finding, to: &state.tally.findings[subject, default: []], finding: \.self) }
    }
    list(kept)
  }

  /// Lists findings that no request has met, such as those of a broken edit. They are no part of the verdict.
  package func note(_ findings: [Finding]) { list(findings.map(KeptFinding.init), isNews: true) }

  private func list(_ findings: [KeptFinding], isNews: Bool = false) {
    let unseen = state.withLock { state in
      findings.filter { kept in
        guard state.statements.insert(kept.statement).inserted else { return isNews }
        if let evicted = state.findings.append(kept) { state.statements.remove(evicted.statement) }
        return true
      }
    }
    for kept in unseen { log?(.finding(kept.finding)) }
  }

  /// A list that is full of warnings still takes an error.
  private static func add<Item>(_ new: Item, to list: inout [Item], finding: (Item) -> Finding) {
    let found = finding(new)
    guard list.count < findingLimit || (found.isError && !list.contains { finding($0).isError }),
      !list.contains(where: {
        finding($0).message == found.message && finding($0).location?.description == found.location?.description
      })
    else { return }
    list.append(new)
  }

  func clear() { state.withLock { $0 = State(tally: $0.tally) } }

  func requests(last count: Int) -> [[UInt8]] { state.withLock { Array($0.entries.suffix(count)) }.map(\.json) }

  func findings(last count: Int) -> [[UInt8]] {
    state.withLock { Array($0.findings.suffix(count)) }.map { $0.value.jsonBytes() }
  }
}
