import ContractBase
import ContractFiles
import ContractRunner
import ContractThreads
import Foundation

enum Signals {
  /// If it is set, it is given the next signal that would end the process, and the process goes on.
  static let handler = Locked<(@Sendable (Int32) -> Void)?>(nil)

  /// Makes the signals that end a process wait for the file that is being written. It must come before any thread.
  ///
  /// A shell starts a background job with SIGINT ignored, and a server there must still stop for it.
  static func install(forServer: Bool) {
    // These two become errors of the write that raised them.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    if forServer { signal(SIGINT, SIG_DFL) }
    var ending = sigset_t()
    sigemptyset(&ending)
    for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
      // One that the caller ignores, as `nohup` does, stays ignored.
      let previous = signal(number, SIG_IGN)
      signal(number, previous)
      if previous == nil { sigaddset(&ending, number) }
    }
    pthread_sigmask(SIG_BLOCK, &ending, nil)
    Background { [ending] in
      var ending = ending
      var number: Int32 = 0
      while true {
        guard sigwait(&ending, &number) == 0 else { continue }
        guard let handle = handler.withLock({ $0.take() }) else { break }
        handle(number)
      }
      Files.writing.lock()
      CommitCopy.removeAll()
      pthread_sigmask(SIG_UNBLOCK, &ending, nil)
      raise(number)
    }
  }
}
