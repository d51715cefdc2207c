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
  /// Where a model's decoder may be made.
  private struct Places {
    let ranges: [(syntax: FileSyntax, range: Range<Int>)]
    /// The generic function that the model is handed to, if it isn't decoded where it is named.
    var function: Name?
  }

  /// For the model of `app` that is named at `site`.
  init(for app: AppOperation, in project: Project, at site: Site, in decodings: Decodings) {
    let habits = decodings.habits
    self.init(
      keyStyle: habits.keyStyle,
      addsTypename: project.settings.conventions.client == .apolloIOS && !app.isSentAsWritten,
      isGenerated: app.text.isApollos)
    guard let places = Self.placesOfDecoder(at: site, in: decodings) else { return }
    func count(_ word: String) -> Int {
      places.ranges.reduce(0) { $0 + $1.syntax.positions(of: Name(word)).count(where: $1.range.contains) }
    }
    let decoders = count("JSONDecoder")
    guard decoders > 0 else { return }
    if count("convertFromSnakeCase") == decoders { keyStyle = .fromSnakeCase }
    readsDatesAsNumbers = !habits.setsDateStrategy
    guard keyStyle != .asWritten || habits.setsDateStrategy,
      places.ranges.allSatisfy({ $0.syntax.decodesOnlyPlainly(in: $0.range) }),
      // Another function of that name may be the one that is meant, and have its decoder elsewhere.
      places.function.map({ habits.countFiles(declaringGeneric: $0, in: decodings.code) == places.ranges.count })
        ?? true
    else { return }
    keyStyle = .asWritten
    readsDatesAsNumbers = count("dateDecodingStrategy") == 0
  }

  /// The function that names the model, if it decodes it too. Else the files of the function that it is handed to.
  private static func placesOfDecoder(at site: Site, in decodings: Decodings) -> Places? {
    let syntax = decodings.code.syntax(at: site)
    let tokens = syntax.tokens
    let block = syntax.block(around: site.position)
    guard block != FileSyntax.top, syntax.owner(of: block) == nil, let statement = syntax.statement(at: site.position),
      let open = (statement.head..<max(site.position, statement.head)).last(where: {
        tokens.has("(", at: $0) && tokens[$0].last > site.position
      }), let callee = tokens.name(at: open - 1)
    else { return nil }
    guard callee.isSpelled("decode") else {
      return decodings.habits.decodingFiles[callee].map { files in
        Places(ranges: files.map { ($0, 0..<$0.tokens.count) }, function: callee)
      }
    }
    let inside = tokens.inside(block)
    return syntax.positions(of: callee).count(where: inside.contains) == 1 ? Places(ranges: [(syntax, inside)]) : nil
  }
}
