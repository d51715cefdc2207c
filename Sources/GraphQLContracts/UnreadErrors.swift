import ContractBase
import ContractEngine
import ContractFiles
import Foundation

/// Fails a process that ends while a stub has errors that nobody has read.
///
/// This module imports no test framework, and a stub may outlive its test, so all that is left to fail is the run.
enum UnreadErrors {
  /// The engines of the stubs that are alive, and of those that may have ended with something to say.
  private static let engines = Locked<[ObjectIdentifier: AuditedEngine]>([:])
  /// Where the stubs were made that got a request after their end, and were never verified.
  private static let outlived = Locked<Set<String>>([])
  static let isInstalled: Void = { atexit { UnreadErrors.failProcess() } }()

  static func watch(_ engine: AuditedEngine) {
    isInstalled
    engines.withLock { $0[ObjectIdentifier(engine)] = engine }
  }

  /// Lets go of the engine of a stub that has ended, unless it has an error or may yet get one.
  static func release(_ engine: AuditedEngine) {
    guard !engine.hasRunningHandlers, engine.unreadErrors.isEmpty else { return }
    engines.withLock { $0[ObjectIdentifier(engine)] = nil }
  }

  static func noteLateRequest(to place: Location) { outlived.withLock { _ = $0.insert(place.description) } }

  private static func failProcess() {
    let late = outlived.withLock { $0 }.map {
      "\($0): error: the ContractStub made here was gone when its session sent a request, so the run fails; "
        + "keep the stub until the test ends with `try stub.verify()`\n"
    }
    let escaped = EscapedRequests.take(at: nil).map { "error: \($0.message)\n" }
    let reports = (engines.withLock { Array($0.values) }.compactMap(report) + late + escaped).sorted()
    guard !reports.isEmpty else { return }
    // The tests' own results may still be in a buffer, which `_exit` would drop.
    fflush(nil)
    Files.write(Array(reports.joined().utf8), toDescriptor: STDERR_FILENO)
    // A handler may not call `exit` again.
    _exit(EXIT_FAILURE)
  }

  private static func report(of engine: AuditedEngine) -> String? {
    let errors = engine.unreadErrors
    guard !errors.isEmpty else { return nil }
    return """
      \(engine.engine.location): error: the ContractStub made here has \(counted(errors.count, "error")) that no test \
      has read, so the run fails; end the test with `try stub.verify()`, or read `stub.findings` if that is expected
      \(ContractFailure(errors))

      """
  }
}
