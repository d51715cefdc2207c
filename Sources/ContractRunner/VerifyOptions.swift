import ContractBase
import ContractLoading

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
      self.index = index
      self.count = count
    }
  }

  package var inputs = Inputs()
  package var isStrict = false
  package var filter: String?
  package var shard: Shard?
  package var provider: Provider.Options?
  package var baseline: String?
  package var baselineToWrite: OutputFile?
  /// The words that repeat this run's choice of files and schema.
  package var command = ["contracts", "verify"]
  package var measuresCoverage = false
  package var timings = Timings()
  /// Called from any thread, with the contract files done and their number.
  package var progress: (@Sendable (Int, Int) -> Void)?

  package init() {}

  /// Whether the case at `ordinal` in the whole run belongs to this shard.
  func takesTurn(at ordinal: Int) -> Bool { shard.map { ordinal % $0.count == $0.index - 1 } ?? true }

  func passesFilter(name: String, file: String) -> Bool {
    guard let filter = filter.map({ Array($0.lowercased().utf8) }), !filter.isEmpty else { return true }
    return [name, file].contains { Array($0.lowercased().utf8).offset(of: filter) != nil }
  }
}
