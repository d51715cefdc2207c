import ContractCore
import Testing

@testable import ContractServer

struct AccessPolicyTests {
  private let policy = AccessPolicy(origins: ["https://Studio.example/"], isOnLoopback: true)

  private func request(_ headers: [String: String]) -> HTTPRequest {
    HTTPRequest(
      method: "GET", target: "/", headers: [Header](headers.merging(["Host": "127.0.0.1:1"]) { given, _ in given }))
  }

  @Test(arguments: [
    ([:], true, true), (["Host": "localhost:1"], true, true), (["Host": "[::1]:1"], true, true),
    (["Host": "10.0.2.2"], true, true),
    (["Host": "rebound.example:1"], false, false), (["Host": "127.0.0.1.example"], false, false),
    (["Host": "127.0.0.1:1@a.example"], false, false), (["Origin": "http://127.0.0.1:1"], true, true),
    (["Origin": "http://127.0.0.1:2"], true, false), (["Origin": "http://app.localhost"], true, false),
    (["Origin": "https://studio.example"], true, false), (["Origin": "https://localhost.example"], false, false),
    (["Origin": "null"], false, false), (["Origin": "http://10.0.2.2"], false, false),
    (["Origin": "ws://10.0.2.2:1", "Host": "10.0.2.2:1"], true, false),
    (["Sec-Fetch-Site": "cross-site"], false, false),
    (["Sec-Fetch-Site": "cross-site", "Referer": "http://localhost:2/a"], true, false),
    (["Sec-Fetch-Site": "same-site"], true, false),
    (["Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"], true, true),
  ])
  func aPageReachesOnlyWhatItsOriginMay(headers: [String: String], reachesStubs: Bool, reachesAdmin: Bool) {
    #expect((policy.objection(to: request(headers)) == nil) == reachesStubs)
    #expect((policy.objection(toAdmin: request(headers), isFromLoopback: true) == nil) == reachesAdmin)
  }

  @Test func aServerOnTheNetworkTakesAnyHostButNotForItsAdminRoutes() {
    let policy = AccessPolicy(origins: [], isOnLoopback: false)
    #expect(policy.objection(to: request(["Host": "mac.local"])) == nil)
    #expect(policy.objection(toAdmin: request(["Host": "mac.local"]), isFromLoopback: true) != nil)
    #expect(policy.objection(toAdmin: request([:]), isFromLoopback: false) != nil)
  }
}
