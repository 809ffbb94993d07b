// Requests, each with the secret from the page's address.

const headers = { Authorization: `token ${new URLSearchParams(location.search).get("token")}` };

export async function request(name, parameters = {}, options = {}) {
  const response = await fetch(`/api/${name}?${new URLSearchParams(parameters)}`, { headers, ...options }).catch(() => {
    throw new Error("The server does not answer. If it has stopped, run taiyaku review again.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (name, parameters) => (await request(name, parameters)).json();

export async function post(name, body = null) {
  const options = { method: "POST", headers: { ...headers, "Content-Type": "application/json" } };
  return (await request(name, {}, { ...options, body: JSON.stringify(body) })).json();
}
