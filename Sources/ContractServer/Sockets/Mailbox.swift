import ContractBase
import ContractThreads

/// Carries what tasks produce to the one thread that may write it to a socket.
final class Mailbox<Message: Sendable>: Sendable {
  private struct State {
    var messages: [Message] = []
    var emptied = Gate()
  }

  let bell: Bell
  private let state = Locked(State())

  init?() {
    guard let bell = Bell() else { return nil }
    self.bell = bell
  }

  /// It returns once the message is taken or the task is cancelled, so a client that reads slowly slows its stream.
  func post(_ message: Message) async {
    guard !Task.isCancelled else { return }
    let (emptied, isFirst) = state.withLock { state in
      state.messages.append(message)
      return (state.emptied, state.messages.count == 1)
    }
    if isFirst { bell.ring() }
    await emptied.wait()
  }

  func take() -> [Message] {
    let taken = state.withLock { state -> State? in
      guard !state.messages.isEmpty else { return nil }
      defer { state = State() }
      return state
    }
    taken?.emptied.open()
    return taken?.messages ?? []
  }
}
