/// Gives a repeated name the suffix " #2", then " #3".
package struct DistinctNames {
  private struct Key: Hashable {
    let group: String
    let name: String
  }

  private var counts: [Key: Int] = [:]

  package init() {}

  package mutating func name(_ name: String, in group: String) -> String {
    guard var count = counts.updateValue(1, forKey: Key(group: group, name: name)) else { return name }
    var candidate: String
    repeat {
      count += 1
      candidate = "\(name) #\(count)"
    } while counts[Key(group: group, name: candidate)] != nil
    counts[Key(group: group, name: name)] = count
    counts[Key(group: group, name: candidate)] = 1
    return candidate
  }
}
