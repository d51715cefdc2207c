import ContractBase
import ContractCore
import Foundation

/// The opening of a WebSocket (RFC 6455, section 4.2).
struct Handshake {
  let subprotocol: Subprotocol
  let headers: [Header]

  /// Nil for a request that asks for none.
  init?(_ request: HTTPRequest) throws(HTTPFault) {
    guard request.tokens(of: "Upgrade").contains("websocket") else { return nil }
    guard request.method == "GET", request.headers["Sec-WebSocket-Version"] == "13",
      let key = request.headers["Sec-WebSocket-Key"], Data(base64Encoded: key)?.count == 16
    else { throw HTTPFault(400, "a WebSocket opens with GET, Sec-WebSocket-Version: 13 and a Sec-WebSocket-Key") }
    guard let chosen = request.tokens(of: "Sec-WebSocket-Protocol").lazy.compactMap(Subprotocol.init).first else {
      throw HTTPFault(400, "a WebSocket must offer the subprotocol graphql-transport-ws or graphql-ws")
    }
    let digest = Self.sha1(Array((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").utf8))
    subprotocol = chosen
    headers = [
      Header("Upgrade", "websocket"), Header("Connection", "Upgrade"),
      Header("Sec-WebSocket-Accept", Data(digest).base64EncodedString()),
      Header("Sec-WebSocket-Protocol", chosen.rawValue),
    ]
  }

  /// FIPS 180-4, section 6.1. Linux has no CryptoKit, and here it guards no secret.
  private static func sha1(_ message: [UInt8]) -> [UInt8] {
    var hash: [UInt32] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0]
    for var words in message.hashBlocks {
      for round in 16..<80 {
        let mixed: UInt32 = words[round - 3] ^ words[round - 8] ^ words[round - 14] ^ words[round - 16]
        words.append(mixed.rotated(right: 31))
      }
      var state = hash
      for round in 0..<80 {
        let (b, c, d) = (state[1], state[2], state[3])
        let mixed: UInt32 =
          switch round / 20 {
          case 0: ((b & c) | (~b & d)) &+ 0x5A82_7999
          case 1: (b ^ c ^ d) &+ 0x6ED9_EBA1
          case 2: ((b & c) | (d & (b | c))) &+ 0x8F1B_BCDC
          default: (b ^ c ^ d) &+ 0xCA62_C1D6
          }
        let first: UInt32 = state[0].rotated(right: 27) &+ mixed &+ state[4] &+ words[round]
        state = [first, state[0], b.rotated(right: 2), c, d]
      }
      hash = zip(hash, state).map(&+)
    }
    return hash.flatMap { $0.bigEndianBytes(4) }
  }
}

/// The two protocols of GraphQL over WebSocket, which differ mostly in their words.
enum Subprotocol: String {
  case current = "graphql-transport-ws"
  case legacy = "graphql-ws"

  var start: String { self == .current ? "subscribe" : "start" }
  var stop: String { self == .current ? "complete" : "stop" }
  var result: String { self == .current ? "next" : "data" }
}
