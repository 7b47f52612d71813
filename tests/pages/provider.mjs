// A real provider of OpenID Connect. Its own sign-in page takes any name and password.
const [library, port, callback] = process.argv.slice(2);
const { default: Provider } = await import(library);

new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "unswayed", client_secret: "made-up", redirect_uris: [callback] }],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, name: sub, email: `${sub}@example.com`, email_verified: true }),
  }),
}).listen(port, "127.0.0.1");
