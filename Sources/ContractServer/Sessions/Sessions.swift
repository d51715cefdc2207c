import ContractBase
import ContractCore
import ContractThreads

/// The servers below `/_session/NAME`. Each starts at its first request.
final class Sessions: Sendable {
  private struct Session {
    let dispatcher: RequestDispatcher
    var silence = Stopwatch()
  }

  private enum Ending {
    case idle, crowdedOut
  }

  private struct State {
    var open: [String: Session] = [:]
    /// By the digests of their names, so that one that comes back can be told what it has lost.
    var ended: [UInt64: Ending] = [:]
    var sinceSweep = Stopwatch()
  }

  private static let prefix = "/_session/"
  private static var nameLimit: Int { 200 }
  private static var endedLimit: Int { 50_000 }

  private let state = Locked(State())

  var names: [String] { state.withLock { $0.open.keys.sorted() } }

  /// Takes the session's part off the request's target, and returns the name in it. Nil if it has none.
  static func name(takenFrom request: inout HTTPRequest) throws(HTTPFault) -> String? {
    guard request.target.utf8.starts(with: prefix.utf8) else { return nil }
    let rest = request.target.utf8.dropFirst(prefix.utf8.count)
    let name = rest.prefix { $0 != "/" && $0 != "?" }
    guard (1...nameLimit).contains(name.count) else {
      throw HTTPFault(400, "the NAME in \(prefix)NAME must have 1 to \(nameLimit) bytes")
    }
    let inner = rest.dropFirst(name.count)
    request.target = (inner.first == UInt8(ascii: "/") ? "" : "/") + inner.text
    return RequestURL("/" + name.text).segments.first ?? name.text
  }

  /// With `isReset`, the request asks for a new start, so that nothing is lost if the session had ended.
  func dispatcher(named name: String, under server: RequestDispatcher, isReset: Bool) -> RequestDispatcher {
    let limits = server.options.limits
    let (dispatcher, ending) = state.withLock { state -> (RequestDispatcher, Ending?) in
      if state.sinceSweep.seconds > limits.sessionIdle / 10 {
        state.sinceSweep = Stopwatch()
        for (name, session) in state.open
        where session.silence.seconds > limits.sessionIdle && !session.dispatcher.isBusy {
          Self.end(name, as: .idle, in: &state)
        }
      }
      if let session = state.open[name] {
        state.open[name]?.silence = Stopwatch()
        return (session.dispatcher, nil)
      }
      if state.open.count >= limits.sessions,
        let oldest = state.open.map({ ($0.key, $0.value.dispatcher.isBusy ? 0 : $0.value.silence.seconds) })
          .max(by: { $0.1 < $1.1 })
      {
        Self.end(oldest.0, as: .crowdedOut, in: &state)
      }
      let dispatcher = RequestDispatcher(session: name, of: server)
      state.open[name] = Session(dispatcher: dispatcher)
      return (dispatcher, state.ended.removeValue(forKey: Array(name.utf8).stableHash))
    }
    guard let ending, !isReset else { return dispatcher }
    let cause =
      ending == .idle
      ? "after \(Int(limits.sessionIdle)) seconds with no request" : "to keep to the limit of \(limits.sessions)"
    let message = "the session \(name.shortened()) was ended \(cause), and has started again with none of its state"
    let finding = Finding(.invalidRequest, message, at: nil)
    dispatcher.report(ending == .idle ? finding.with(.warning) : finding.waivable(by: .rule))
    return dispatcher
  }

  func end(_ name: String) { _ = state.withLock { $0.open.removeValue(forKey: name) } }

  private static func end(_ name: String, as ending: Ending, in state: inout State) {
    state.open[name] = nil
    if state.ended.count >= endedLimit { state.ended = [:] }
    state.ended[Array(name.utf8).stableHash] = ending
  }
}
