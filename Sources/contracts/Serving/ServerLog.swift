import ContractBase
import ContractFiles
import ContractServer
import ContractThreads
import Foundation

/// A server's lines on standard error. A thread of its own writes them, so a pipe that nobody reads holds up no reply.
final class ServerLog: Sendable {
  private struct Backlog {
    var bytes: [UInt8] = []
    var lostLines = 0
  }

  private static var backlogLimit: Int { 4 << 20 }

  private let terminal: Terminal
  private let backlog = Locked(Backlog())
  private let hasLines = DispatchSemaphore(value: 0)
  private let unwritten = DispatchGroup()

  init(_ terminal: Terminal) {
    self.terminal = terminal
    Background { [self] in
      while true {
        hasLines.wait()
        let taken = backlog.withLock { backlog in
          defer { backlog = Backlog() }
          return backlog
        }
        let loss =
          taken.lostLines == 0 ? "" : "\(counted(taken.lostLines, "line")) came faster than could be written.\n"
        Files.write(taken.bytes + loss.utf8, toDescriptor: 2)
        unwritten.leave()
        // Under load, one write then takes many lines.
        Thread.sleep(forTimeInterval: 0.01)
      }
    }
  }

  /// Text that may be a client's.
  func say(_ line: String) { add(terminal.redactor.ignoringShortValues.redact(line).printable) }

  func say(_ news: Journal.News) {
    switch news {
    case .finding(let finding):
      add(terminal.redactor.ignoringShortValues.redact(terminal.errorStyle.lines(for: finding).joined(separator: "\n")))
    case .request(let entry, let outcome, let session):
      let result =
        switch outcome {
        case .status(let status): String(status)
        case .dropped: "dropped"
        case .abandoned: "abandoned"
        }
      let path = session.map { "/_session/\($0)\(entry.path)" } ?? entry.path
      say(
        "\(result) \(entry.method) \(path)\(entry.operation.map { " \($0)" } ?? ""): \(entry.stub?.name ?? (entry.isInvalid ? "invalid request" : "no stub"))"
      )
    }
  }

  private func add(_ line: String) {
    backlog.withLock { backlog in
      guard backlog.bytes.count < Self.backlogLimit else {
        backlog.lostLines += 1
        return
      }
      if backlog.bytes.isEmpty {
        unwritten.enter()
        hasLines.signal()
      }
      backlog.bytes += line.utf8
      backlog.bytes.append(UInt8(ascii: "\n"))
    }
  }

  func flush() { _ = unwritten.wait(timeout: .now() + 2) }
}
