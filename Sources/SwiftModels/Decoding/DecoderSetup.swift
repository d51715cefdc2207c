import ContractBase
import ContractCore
import SwiftSource

/// What, besides its types, decides how a model reads a reply: the decoder's strategies, and what the client does.
struct DecoderSetup: Sendable {
  var keyStyle = DecodingHabits.KeyStyle.asWritten
  /// Whether it surely has no strategy for dates.
  var readsDatesAsNumbers = false
  /// Whether the client asks for `__typename` where the operation doesn't.
  var addsTypename = false
  /// Whether Apollo's generated code reads the reply.
  var isGenerated = false
}

extension DecoderSetup {
  /// For the model of `app` that is named at `site`.
  init(for app: AppOperation, in project: Project, at site: Site, in decodings: Decodings) {
    let habits = decodings.habits
    self.init(
      keyStyle: habits.keyStyle,
      addsTypename: project.settings.conventions.client == .apolloIOS && !app.isSentAsWritten,
      isGenerated: app.text.isApollos)
    guard let places = Self.placesOfDecoder(at: site, in: decodings) else { return }
    func count(_ word: String) -> Int {
      places.reduce(0) { $0 + $1.syntax.positions(of: Name(word)).count(where: $1.range.contains) }
    }
    let decoders = count("JSONDecoder")
    guard decoders > 0 else { return }
    if count("convertFromSnakeCase") == decoders { keyStyle = .fromSnakeCase }
    if places.allSatisfy({ $0.syntax.makesOnlyPlainDecoders(in: $0.range) }) { keyStyle = .asWritten }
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

extension FileSyntax {
  /// Whether each decoder there is made anew and used, with no chance for other code to give it a strategy for keys.
  fileprivate func makesOnlyPlainDecoders(in range: Range<Int>) -> Bool {
    func decodes(at position: Int) -> Bool {
      tokens.has(".", at: position) && tokens.has("decode", asNameAt: position + 1)
    }
    func setsAnotherOption(at position: Int) -> Bool {
      tokens.has(".", at: position) && tokens.has("=", at: position + 2)
        && !tokens.has("keyDecodingStrategy", asNameAt: position + 1)
    }
    let decoders = positions(of: Name("JSONDecoder")).filter(range.contains)
    guard !decoders.isEmpty else { return false }
    let areNew = decoders.allSatisfy { tokens.has("(", at: $0 + 1) && tokens.has(")", at: $0 + 2) }
    return areNew
      && decoders.allSatisfy { made in
        if decodes(at: made + 3) { return true }
        guard let statement = statement(at: made), statement.keyword == "let", statement.range.upperBound == made + 3,
          statement.head + 3 == made, let name = tokens.name(at: statement.head + 1)
        else { return false }
        let block = block(around: made)
        guard tokens.isPrivate(statement) || (block != Self.top && owner(of: block) == nil) else { return false }
        let uses = positions(of: name).filter { range.contains($0) && $0 != statement.head + 1 }
        return uses.contains { decodes(at: $0 + 1) }
          && uses.allSatisfy { decodes(at: $0 + 1) || setsAnotherOption(at: $0 + 1) }
      }
  }
}
