// swift-format-ignore-file
// From docs/server.md, as it was released.

import Foundation
import GraphQLContracts
import Testing
#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

func endpoint(production: URL) -> URL {
  #if DEBUG
    if let stubs = ProcessInfo.processInfo.environment["CONTRACTS_URL"], let url = URL(string: stubs + "/graphql") {
      return url
    }
  #endif
  return production
}
