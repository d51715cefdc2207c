import ContractBase
import ContractCore
import ContractEngine
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Refuses the requests of `URLSession.shared`, and keeps an error for each until a test takes it.
final class EscapedRequests: EngineSource {
  private static let shared = EscapedRequests()
  private static let summaries = Locked<Set<String>>([])

  private let engine: Engine

  private init() {
    let place = Location.line(1, of: "URLSession.shared")
    let refusal = Contract(
      name: nil, location: place, target: .anything,
      source: .handler { received in
        let request = received.call.request
        let summary = "\(request.method) \(request.url.redacted)"
        Self.summaries.withLock { _ = $0.insert(summary) }
        let reason = "\(summary) was refused, since it was sent through URLSession.shared"
        return Reply(error: URLError(.unsupportedURL, userInfo: [NSLocalizedDescriptionKey: reason]))
      })
    engine = Engine(
      Routes(Router([refusal]), scenario: nil), in: .schemaless(.detached), at: place, keepsHistory: false)
  }

  var hasUnknownSession: Bool { true }
  func engine(for task: URLSessionTask?) -> Engine? { engine }

  static func refuseAll() {
    UnreadErrors.isInstalled
    ProtocolSlots.coverSharedSession(with: shared)
  }

  /// The errors for the requests since this was last called.
  static func take(at place: Location?) -> [Finding] {
    let taken = summaries.withLock { summaries in
      defer { summaries = [] }
      return summaries
    }
    return taken.sorted().map {
      let message =
        "\($0) was sent through URLSession.shared, by this test or one beside it, and was refused; "
        + "give that code the stub's session"
      return Finding(.unmatchedRequest, message, at: place)
    }
  }
}
