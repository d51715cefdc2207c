import ContractBase
import SwiftSource

/// The strategies of the `JSONDecoder` that decodes a model, as far as they are known.
struct DecoderSetup {
  private(set) var keyStyle: DecodingHabits.KeyStyle
  /// Whether it surely has no strategy for dates.
  private(set) var readsDatesAsNumbers = false

  /// For the model that is named at `site`.
  init(at site: Site, in decodings: Decodings) {
    let habits = decodings.habits
    keyStyle = habits.keyStyle
    guard let places = Self.placesOfDecoder(at: site, in: decodings) else { return }
    func count(_ word: String) -> Int {
      places.reduce(0) { $0 + $1.syntax.positions(of: Name(word)).count(where: $1.range.contains) }
    }
    let decoders = count("JSONDecoder")
    guard decoders > 0 else { return }
    if count("convertFromSnakeCase") == decoders { keyStyle = .fromSnakeCase }
    readsDatesAsNumbers = !habits.setsDateStrategy
  }

  /// The function that names the model, if it decodes it too. Else the files of the function that it is handed to.
  private static func placesOfDecoder(at site: Site, in decodings: Decodings) -> [(
    syntax: FileSyntax, range: Range<Int>
  )]? {
    let syntax = decodings.code.syntax(at: site)
    let tokens = syntax.tokens
    let block = syntax.block(around: site.position)
    guard block != FileSyntax.top, syntax.owner(of: block) == nil, let statement = syntax.statement(at: site.position),
      let open = (statement.head..<max(site.position, statement.head)).last(where: {
        tokens.has("(", at: $0) && tokens[$0].last > site.position
      }), let callee = tokens.name(at: open - 1)
    else { return nil }
    guard callee.isSpelled("decode") else {
      return decodings.habits.decodingFiles[callee]?.map { ($0, 0..<$0.tokens.count) }
    }
    let inside = tokens.inside(block)
    return syntax.positions(of: callee).count(where: inside.contains) == 1 ? [(syntax, inside)] : nil
  }
}
