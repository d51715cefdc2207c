import ContractBase

/// One object under one selection, told by identity. It holds both, so that no other can take their addresses.
struct SelectedObject: Hashable {
  let members: [Value.Member]
  let shape: Shape
  let declared: Name

  private var address: Int { members.withUnsafeBufferPointer { Int(bitPattern: $0.baseAddress) } }

  static func == (left: SelectedObject, right: SelectedObject) -> Bool {
    left.address == right.address && left.shape === right.shape && left.declared == right.declared
  }

  func hash(into hasher: inout Hasher) {
    hasher.combine(address)
    hasher.combine(ObjectIdentifier(shape))
    hasher.combine(declared)
  }
}
