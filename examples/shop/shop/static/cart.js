async function placeOrder(email, items) {
  const response = await fetch("/api/orders", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ email, items }),
  });
  return response.json();
}

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const order = await placeOrder(form.email.value, [Number(form.dataset.item)]);
  form.textContent = `Thank you. This is order ${order.id}.`;
});
