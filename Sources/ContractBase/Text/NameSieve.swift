/// Tells, with one bit for each name and no allocation, that a name is surely not among a few earlier ones.
package struct NameSieve {
  /// Past this many names, most bits are taken.
  package static var capacity: Int { 24 }

  private var bits: UInt64 = 0

  package init() {}

  /// Adds the name, and returns whether it may have been added before.
  package mutating func mayRepeat(_ name: Name) -> Bool {
    let bit: UInt64 = 1 &<< UInt64(truncatingIfNeeded: name.fingerprint & 63)
    defer { bits |= bit }
    return bits & bit != 0
  }
}
