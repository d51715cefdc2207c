import ContractBase
import ContractCore
import ContractEngine

/// One request's way through the engine, which it puts in the journal.
final class ServedRequest: ServerPolicyDelegate {
  let delay: Double
  private let dispatcher: RequestDispatcher
  private let method: String
  /// One for each call of a batch.
  private let entries = Locked<[(Journal.Entry, KeptExchange?)]>([])

  init(to dispatcher: RequestDispatcher, method: String) {
    self.dispatcher = dispatcher
    self.method = method
    delay = dispatcher.delay.withLock { $0 }
  }

  func spareContract(for call: ReceivedCall) -> Contract? {
    call.call.graphQL == nil
      ? dispatcher.files.contract(for: call.call.request, dialect: dispatcher.dialect)
      : dispatcher.options.spareContract?(call)
  }

  func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? {
    dispatcher.options.replacement?(contract, call)
  }

  func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
    -> @Sendable (JudgedFindings) -> Void
  {
    let (entry, exchange) = dispatcher.journal.open(call, method: method, answeredBy: contract, isInvalid: isInvalid)
    entries.withLock { $0.append((entry, exchange)) }
    return { [dispatcher] findings in
      dispatcher.journal.add(findings.keeping { dispatcher.options.isExcused?($0, entry.subject) != true }, to: entry)
    }
  }

  func opened(_ stream: OpenStream) { dispatcher.streams.withLock { $0[ObjectIdentifier(self)] = stream } }

  func closeStream() { _ = dispatcher.streams.withLock { $0.removeValue(forKey: ObjectIdentifier(self)) } }

  /// There is no reply if the client left first.
  func finish(with reply: WireReply?) {
    let outcome: Journal.Outcome = reply.map { $0.error == nil ? .status($0.head.status) : .dropped } ?? .abandoned
    for (entry, exchange) in entries.withLock({ $0 }) {
      exchange?.keep(reply)
      dispatcher.journal.close(entry, as: outcome, in: dispatcher.sessionName)
    }
  }
}
