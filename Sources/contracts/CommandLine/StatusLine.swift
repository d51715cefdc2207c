import ContractBase
import ContractFiles
import ContractThreads
import Foundation

/// A line on standard error that shows a slow command to be at work. It stays silent for the first second.
final class StatusLine: Sendable {
  private struct State {
    var activity: String
    var shown = ""
    var isEnded = false
  }

  private let state: Locked<State>

  /// Nil where nobody is watching.
  init?(command: String) {
    guard isatty(2) == 1, Terminal.variable("TERM") != "dumb" else { return nil }
    state = Locked(State(activity: "Running contracts \(command)"))
    let stopwatch = Stopwatch()
    Background { [self] in
      Thread.sleep(forTimeInterval: 1)
      while draw(after: Int(stopwatch.seconds)) { Thread.sleep(forTimeInterval: 0.2) }
    }
  }

  func show(_ activity: String) { state.withLock { $0.activity = activity } }

  /// Keeps the line off the screen while something else is written.
  func hiding<Output>(during write: () throws -> Output) rethrows -> Output {
    try state.withLock { state in
      Self.erase(&state)
      return try write()
    }
  }

  func end() {
    state.withLock { state in
      Self.erase(&state)
      state.isEnded = true
    }
  }

  private func draw(after seconds: Int) -> Bool {
    state.withLock { state in
      guard !state.isEnded else { return false }
      let text = "\(state.activity), \(seconds) s"
      // A job in the background mustn't write over the prompt.
      guard text != state.shown, [-1, getpgrp()].contains(tcgetpgrp(2)) else { return true }
      let padding = String(repeating: " ", count: max(0, state.shown.count - text.count))
      Files.write(Array("\r\(text)\(padding)".utf8), toDescriptor: 2)
      state.shown = text
      return true
    }
  }

  private static func erase(_ state: inout State) {
    guard !state.shown.isEmpty else { return }
    Files.write(Array("\r\(String(repeating: " ", count: state.shown.count))\r".utf8), toDescriptor: 2)
    state.shown = ""
  }
}
