#if canImport(FoundationNetworking)
  import FoundationNetworking

  /// The private Boolean that has a task complete on its session's queue. No public call clears it.
  struct InlineCompletionFlag: Sendable {
    private let offset: Int

    /// Nil unless tasks have such a property, and the byte at the runtime's offset for it is its value.
    init?(of task: URLSessionTask) {
      let properties = task.ownProperties
      let inherited = fieldCount(of: URLSessionTask.self) - properties.count
      guard let index = properties.firstIndex(where: { $0.label == "_callCompletionHandlerInline" }), inherited >= 0,
        let value = properties[index].value as? Bool
      else { return nil }
      offset = fieldOffset(in: URLSessionTask.self, at: inherited + index)
      guard offset > 0, address(in: task).load(as: UInt8.self) == (value ? 1 : 0) else { return nil }
    }

    /// No other thread may be using the property.
    func clear(in task: URLSessionTask) {
      withExtendedLifetime(task) { address(in: task).storeBytes(of: false, as: Bool.self) }
    }

    private func address(in task: URLSessionTask) -> UnsafeMutableRawPointer {
      Unmanaged.passUnretained(task).toOpaque() + offset
    }
  }

  extension URLSessionTask {
    /// Those that this class declares, whatever the task's subclass.
    var ownProperties: [Mirror.Child] {
      let mirrors = sequence(first: Mirror(reflecting: self), next: \.superclassMirror)
      return mirrors.first { $0.subjectType == URLSessionTask.self }.map { Array($0.children) } ?? []
    }
  }

  // The runtime's own entry points, which `Mirror` is built on.
  @_silgen_name("swift_reflectionMirror_recursiveCount")
  private func fieldCount(of type: Any.Type) -> Int

  @_silgen_name("swift_reflectionMirror_recursiveChildOffset")
  private func fieldOffset(in type: Any.Type, at index: Int) -> Int
#endif
