import ContractBase
import ContractLoading

/// Weighs how much of a body the mends would throw away, in keys.
struct BodyFit {
  private let data: Value
  private var lostKeys = 0
  private var dropsKey = false
  private var dropsByObject: [[PathStep]: Int] = [:]
  /// The paths of objects that are something else altogether, to judge by their keys.
  private(set) var foreignObjects: Set<[PathStep]> = []
  var hasSelectedKey = false

  init(_ root: Value) { data = root[.data] ?? root }

  /// One wrong value is never "most", even in a body of one key.
  var isMostlyForeign: Bool {
    let keys = data.keyCount
    return (!hasSelectedKey && keys > 0) || (lostKeys * 2 > keys && (dropsKey || lostKeys > 1))
  }

  mutating func lose(_ value: Value) { if !value.isNull { lostKeys += 1 + value.keyCount } }

  /// Where the object's type is known, many dropped keys are likelier to be the schema's doing.
  mutating func lose(_ member: Value.Member, of object: Value, at path: [PathStep], isTypeGuessed: Bool) {
    lostKeys += 1 + member.value.keyCount
    dropsKey = true
    dropsByObject[path, default: 0] += 1
    let count = object.members?.count { $0.key != .typename } ?? 0
    if dropsByObject[path, default: 0] > max(2, isTypeGuessed ? count / 2 : count * 3 / 4) {
      foreignObjects.insert(path)
    }
  }
}
