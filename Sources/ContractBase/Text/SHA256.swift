/// FIPS 180-4, section 6.2. Linux has no CryptoKit, and here it guards no secret.
package enum SHA256 {
  /// The first 32 bits of the fractions of the primes' square roots, and of their cube roots (sections 5.3.3 and 4.2.2).
  private static let start = fractions(ofRoot: 2, count: 8)
  private static let constants = fractions(ofRoot: 3, count: 64)

  /// In lower-case hexadecimal.
  package static func digest(of message: [UInt8]) -> String {
    var hash = start
    for var words in message.hashBlocks {
      for round in 16..<64 {
        let (early, late) = (words[round - 15], words[round - 2])
        let first: UInt32 = early.rotated(right: 7) ^ early.rotated(right: 18) ^ early >> 3
        let second: UInt32 = late.rotated(right: 17) ^ late.rotated(right: 19) ^ late >> 10
        words.append(words[round - 16] &+ first &+ words[round - 7] &+ second)
      }
      var state = hash
      for round in 0..<64 {
        let (a, e) = (state[0], state[4])
        let choice: UInt32 = (e & state[5]) ^ (~e & state[6])
        let majority: UInt32 = (a & state[1]) ^ (a & state[2]) ^ (state[1] & state[2])
        let mixedE: UInt32 = e.rotated(right: 6) ^ e.rotated(right: 11) ^ e.rotated(right: 25)
        let mixedA: UInt32 = a.rotated(right: 2) ^ a.rotated(right: 13) ^ a.rotated(right: 22)
        let carried: UInt32 = state.removeLast() &+ mixedE &+ choice &+ constants[round] &+ words[round]
        state[3] &+= carried
        state.insert(carried &+ mixedA &+ majority, at: 0)
      }
      for index in hash.indices { hash[index] &+= state[index] }
    }
    return hash.map { String(UInt64($0) | 1 << 32, radix: 16).dropFirst() }.joined()
  }

  private static func fractions(ofRoot degree: Int, count: Int) -> [UInt32] {
    let primes = (2...).lazy.filter { number in !(2..<number).contains { number % $0 == 0 } }
    return primes.prefix(count).map { prime in
      // Newton's method.
      var root = 2.0
      for _ in 0..<40 {
        let power = degree == 2 ? root : root * root
        root -= (root - Double(prime) / power) / Double(degree)
      }
      return UInt32(truncatingIfNeeded: UInt64(root * 4_294_967_296))
    }
  }
}

extension [UInt8] {
  /// The message padded as SHA-1 and SHA-256 take it, in blocks of 16 words (FIPS 180-4, section 5).
  package var hashBlocks: some Sequence<[UInt32]> {
    let zeros = [UInt8](repeating: 0, count: (119 - count % 64) % 64)
    let padded: [UInt8] = self + [0x80] + zeros + (count * 8).bigEndianBytes(8)
    func word(at start: Int) -> UInt32 {
      var word: UInt32 = 0
      for byte in padded[start...].prefix(4) { word = word << 8 | UInt32(byte) }
      return word
    }
    return stride(from: 0, to: padded.count, by: 64).lazy.map { (block: Int) in
      stride(from: block, to: block + 64, by: 4).map(word)
    }
  }
}

extension UInt32 {
  package func rotated(right bits: UInt32) -> UInt32 { self >> bits | self << (32 - bits) }
}

extension FixedWidthInteger {
  package func bigEndianBytes(_ count: Int) -> [UInt8] {
    (0..<count).reversed().map { UInt8(truncatingIfNeeded: self >> (8 * $0)) }
  }
}
