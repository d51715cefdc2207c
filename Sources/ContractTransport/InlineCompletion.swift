#if canImport(FoundationNetworking)
  import Foundation
  import FoundationNetworking
  import GraphQLSyntax

  /// Keeps `data(for:)` from deadlocking when it is cancelled just as it completes, as one of two `async let`s is when
  /// the other throws.
  ///
  /// Cancelling holds the Swift task's lock and waits for the session's work queue, where Foundation resumes that very
  /// task, which needs the lock. A private flag of the task has it resume from there, and no public call clears it.
  package enum InlineCompletion {
    private static let label = "_callCompletionHandlerInline"
    private static let offset = Once<Int?>()

    /// Has the task complete on the work queue, or else on its session's delegate queue. It must be called on the work queue, and returns whether
    /// Foundation is as this expects.
    @discardableResult
    package static func set(_ isInline: Bool, for task: URLSessionTask) -> Bool {
      guard let offset = offset.get({ locate(in: task) }) else { return false }
      flag(of: task, at: offset).pointee = isInline ? 1 : 0
      return true
    }

    private static func flag(of task: URLSessionTask, at offset: Int) -> UnsafeMutablePointer<UInt8> {
      (Unmanaged.passUnretained(task).toOpaque() + offset).assumingMemoryBound(to: UInt8.self)
    }

    /// Nil unless a task has such a Boolean, and a byte at the runtime's offset for it reads and writes as that.
    private static func locate(in task: URLSessionTask) -> Int? {
      func read() -> Bool? { Platform.property(label, of: task) as? Bool }
      let labels = Platform.mirror(of: task)?.children.map(\.label) ?? []
      let inherited = fieldCount(of: URLSessionTask.self) - labels.count
      guard let index = labels.firstIndex(of: label), let value = read(), inherited >= 0 else { return nil }
      let offset = fieldOffset(in: URLSessionTask.self, at: inherited + index)
      guard offset > 0, flag(of: task, at: offset).pointee == (value ? 1 : 0) else { return nil }
      flag(of: task, at: offset).pointee ^= 1
      defer { flag(of: task, at: offset).pointee ^= 1 }
      return read() == !value ? offset : nil
    }
  }

  // The runtime's own entry points, which `Mirror` is built on.
  @_silgen_name("swift_reflectionMirror_recursiveCount")
  private func fieldCount(of type: Any.Type) -> Int

  @_silgen_name("swift_reflectionMirror_recursiveChildOffset")
  private func fieldOffset(in type: Any.Type, at index: Int) -> Int
#endif
