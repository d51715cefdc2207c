import ContractCore
import ContractFiles
import Foundation

enum Signals {
  /// Makes the signals that end a process wait for the file that is being written. It must come before any thread.
  static func install() {
    // These two become errors of the write that raised them.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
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
      while sigwait(&ending, &number) != 0 {}
      Files.writing.lock()
      pthread_sigmask(SIG_UNBLOCK, &ending, nil)
      raise(number)
    }
  }
}
