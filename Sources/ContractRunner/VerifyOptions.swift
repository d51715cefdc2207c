/// How `verify` runs.
package struct VerifyOptions: Sendable {
  /// The `index`th of `count` parts, from 1.
  package struct Shard: Sendable {
    package let index: Int
    package let count: Int

    package init?(_ text: String) {
      let numbers = text.split(separator: "/", omittingEmptySubsequences: false).map { Int($0) }
      guard numbers.count == 2, let index = numbers[0], let count = numbers[1], index >= 1, index <= count else {
        return nil
      }
      (self.index, self.count) = (index, count)
    }
  }

  package var inputs = Inputs()
  package var against: String?
  package var isStrict = false
  package var filter: String?
  package var shard: Shard?
  package var provider: Provider.Options?
  package var baseline: String?
  package var baselineToWrite: String?
  package var measuresCoverage = false
  /// Called from any thread, with the contract files done and their number.
  package var progress: (@Sendable (Int, Int) -> Void)?

  package init() {}

  /// Whether the case at `ordinal` in the whole run belongs to this one.
  func selects(name: String, file: String, ordinal: Int) -> Bool {
    if let shard, ordinal % shard.count != shard.index - 1 { return false }
    guard let filter = filter.map({ Array($0.lowercased().utf8) }), !filter.isEmpty else { return true }
    return [name, file].contains { Array($0.lowercased().utf8).offset(of: filter) != nil }
  }
}
