import Foundation

/// The command that `serve` runs, with our standard streams and our process group.
struct ChildProcess {
  private let id: pid_t

  /// It is looked for on the `PATH`.
  init(_ words: [String], adding variables: [String: String]) throws {
    #if canImport(Darwin)
      var attributes: posix_spawnattr_t?
    #else
      var attributes = posix_spawnattr_t()
    #endif
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    // It mustn't inherit what `Signals` blocks and ignores.
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    for number in [SIGPIPE, SIGXFSZ] { sigaddset(&signals, number) }
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    let arguments = words.map { strdup($0) }
    let environment = ProcessInfo.processInfo.environment.merging(variables) { $1 }.map { strdup("\($0)=\($1)") }
    defer { for text in arguments + environment { free(text) } }
    var id: pid_t = 0
    let code = posix_spawnp(&id, words[0], nil, &attributes, arguments + [nil], environment + [nil])
    guard code == 0 else { throw UsageError("can't run \(words[0]): \(String(cString: strerror(code)))") }
    self.id = id
  }

  func send(_ signal: Int32) { kill(id, signal) }

  /// Waits for it to end, and says how it failed, if it did.
  func failure() -> String? {
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 { guard errno == EINTR else { return "couldn't be waited for" } }
    return status == 0
      ? nil : status & 0x7F == 0 ? "exited with \(status >> 8 & 0xFF)" : "was ended by signal \(status & 0x7F)"
  }
}
