import ContractBase
import Testing

struct SuggestionIndexTests {
  /// Every name of one to three of these parts, so that all kinds of nearness are common.
  private static let names = {
    let parts = ["id", "Ids", "book", "Books", "bok", "Title", "_titel", "Author", "URL", "2", "published"]
    let pairs = parts.flatMap { first in parts.map { first + $0 } }
    return parts + pairs + pairs.flatMap { pair in parts.map { pair + $0 } }
  }()

  @Test(arguments: [3, 17, 101, 499])
  func itSuggestsWhatTryingEveryNameDoes(step: Int) {
    let known = stride(from: step, to: Self.names.count, by: step).prefix(120).map { Name(Self.names[$0]) }
    let index = SuggestionIndex(known)
    for name in stride(from: 0, to: Self.names.count, by: 13).map({ Self.names[$0] }) + ["", "_", "x"] {
      #expect(index.nearest(to: name) == Suggestions.nearest(to: name, among: known), "\(name)")
    }
  }

  @Test(arguments: [3, 130, 5_000_000])
  func aNameOfAnyLengthIsFoundInAnotherCase(length: Int) {
    let name = Name(String(repeating: "A", count: length))
    let index = SuggestionIndex([Name("A_AA"), name])
    #expect(index.spelledAlike(String(repeating: "a", count: length)) == [name])
  }
}
