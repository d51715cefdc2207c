import ContractCore
import ContractEngine

/// One step of a reply that takes time.
enum ReplyStep: Sendable {
  /// With the first part, or with the error that stands in place of a reply.
  case head(WireReply)
  case part([UInt8])
  case end
  case drop
  case close(CloseFrame)
}

extension ServedRequest {
  /// Posts each step of the response when it is due, until the task is cancelled.
  func play(_ response: Engine.Response, post: @escaping @Sendable (ReplyStep) async -> Void) -> Task<Void, Never> {
    Task.detached { [self] in
      defer { closeStream() }
      let reply = await response.begun()
      await Task.sleep(seconds: reply.delay + delay)
      finish(with: Task.isCancelled ? nil : reply)
      await post(.head(reply))
      guard let parts = reply.laterParts else { return }
      do {
        for try await part in parts { await post(.part(part)) }
        await post(.end)
      } catch {
        await post((error as? CloseFrame).map(ReplyStep.close) ?? .drop)
      }
    }
  }
}
