import ContractBase
import ContractCore

/// What a server has met: its newest requests and findings, and all that its verdict needs.
package final class Journal: Sendable {
  package enum News: Sendable {
    case request(Entry, Outcome, session: String?)
    case finding(Finding)
  }

  /// The findings of each stub that answered, and of each kind of request that none did. A reset doesn't clear these.
  package struct Tally: Sendable {
    package fileprivate(set) var requests = 0
    package fileprivate(set) var hasGraphQL = false
    package fileprivate(set) var findings: [Subject: [Finding]] = [:]
  }

  private struct State {
    var entries: Ring<Entry>
    var findings: Ring<KeptFinding>
    var statements: Set<String> = []
    var hits: [Subject: Int] = [:]

    init(capacity: Int) {
      entries = Ring(capacity: capacity)
      findings = Ring(capacity: capacity)
    }
  }

  /// What a server and all its sessions have in common.
  private struct Shared {
    var tally = Tally()
    var exchanges = Ring<KeptExchange>(capacity: 500)
    var rejectedEdit: Finding?
  }

  private static var capacity: Int { 10_000 }
  private static var sessionCapacity: Int { 500 }
  /// For one request, and for one subject of the tally.
  private static var findingLimit: Int { 20 }

  private let log: (@Sendable (News) -> Void)?
  private let state: Locked<State>
  private let shared: Locked<Shared>
  /// For a session's: the server's own, which lists its findings too.
  private let server: Journal?

  init(log: (@Sendable (News) -> Void)?) {
    self.log = log
    state = Locked(State(capacity: Self.capacity))
    shared = Locked(Shared())
    server = nil
  }

  init(under server: Journal) {
    log = server.log
    state = Locked(State(capacity: Self.sessionCapacity))
    shared = server.shared
    self.server = server
  }

  package var tally: Tally { shared.withLock { $0.tally } }

  /// The error that keeps the files from being loaded again, if one does.
  package var rejectedEdit: Finding? {
    get { shared.withLock { $0.rejectedEdit } }
    set { shared.withLock { $0.rejectedEdit = newValue } }
  }

  /// How often each stub has answered since the last reset.
  var hits: [Subject: Int] { state.withLock { $0.hits } }

  func open(_ call: ReceivedCall, method: String, answeredBy contract: Contract?, isInvalid: Bool) -> (
    Entry, KeptExchange?
  ) {
    let number = shared.withLock { shared in
      shared.tally.requests += 1
      return shared.tally.requests
    }
    let entry = Entry(call, method: method, answeredBy: contract, isInvalid: isInvalid, number: number)
    state.withLock { state in
      state.entries.append(entry)
      if let stub = entry.stub, state.hits.count < Self.capacity || state.hits[stub] != nil {
        state.hits[stub, default: 0] += 1
      }
    }
    let exchange = KeptExchange(call.call, of: entry)
    // What makes room is freed outside the lock.
    _ = shared.withLock { shared -> KeptExchange? in
      if entry.operation != nil { shared.tally.hasGraphQL = true }
      if let stub = entry.stub, shared.tally.findings[stub] == nil, shared.tally.findings.count < Self.capacity {
        shared.tally.findings[stub] = []
      }
      return exchange.flatMap { shared.exchanges.append($0) }
    }
    return (entry, exchange)
  }

  func close(_ entry: Entry, as outcome: Outcome, in session: String?) {
    entry.progress.withLock { $0.outcome = outcome }
    log?(.request(entry, outcome, session: session))
  }

  func add(_ findings: JudgedFindings, to entry: Entry?) {
    let kept = (findings.errors + findings.filter { !$0.isError }).prefix(Self.findingLimit).map(KeptFinding.init)
    guard !kept.isEmpty else { return }
    entry?.progress.withLock { progress in
      for new in kept { Self.add(new, to: &progress.findings, finding: \.finding) }
    }
    shared.withLock { state in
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
    if let server { return server.list(findings) }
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

  func clear() { state.withLock { $0 = State(capacity: server == nil ? Self.capacity : Self.sessionCapacity) } }

  func requests(last count: Int, of operation: String?) -> [[UInt8]] {
    state.withLock { state in
      operation == nil ? Array(state.entries.suffix(count)) : state.entries.filter { $0.operation == operation }
    }.suffix(count).map(\.json)
  }

  func entry(numbered number: Int) -> Entry? { state.withLock { $0.entries.last { $0.number == number } } }

  /// Nil once newer requests have taken its room.
  func exchange(of entry: Entry) -> KeptExchange? {
    shared.withLock { $0.exchanges.last { $0.number == entry.number } }
  }

  func findings(last count: Int) -> [[UInt8]] {
    state.withLock { Array($0.findings.suffix(count)) }.map { $0.value.jsonBytes() }
  }
}
