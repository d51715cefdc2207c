import ContractBase

#if canImport(FoundationNetworking)
  /// A stored property of one of FoundationNetworking's classes, which no public call sets.
  struct PrivateField<Owner: AnyObject, Value>: Sendable {
    private let offset: Int

    /// Nil unless the class has such a property, and the bytes at the runtime's offset for it are those of its value.
    init?(_ label: String, of object: Owner) {
      var mirror: Mirror? = Mirror(reflecting: object)
      while let current = mirror, current.subjectType != Owner.self { mirror = current.superclassMirror }
      let children = Array(mirror?.children ?? AnyCollection([]))
      let inherited = fieldCount(of: Owner.self) - children.count
      guard let index = children.firstIndex(where: { $0.label == label }), inherited >= 0,
        let value = children[index].value as? Value
      else { return nil }
      offset = fieldOffset(in: Owner.self, at: inherited + index)
      let stored = UnsafeRawBufferPointer(start: address(in: object), count: MemoryLayout<Value>.size)
      guard offset > 0, withUnsafeBytes(of: value, stored.elementsEqual) else { return nil }
    }

    /// No other thread may be using the property.
    func set(_ value: Value, in object: Owner) {
      withExtendedLifetime(object) { address(in: object).pointee = value }
    }

    private func address(in object: Owner) -> UnsafeMutablePointer<Value> {
      (Unmanaged.passUnretained(object).toOpaque() + offset).assumingMemoryBound(to: Value.self)
    }
  }

  // The runtime's own entry points, which `Mirror` is built on.
  @_silgen_name("swift_reflectionMirror_recursiveCount")
  private func fieldCount(of type: Any.Type) -> Int

  @_silgen_name("swift_reflectionMirror_recursiveChildOffset")
  private func fieldOffset(in type: Any.Type, at index: Int) -> Int
#endif
